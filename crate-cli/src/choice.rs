//! Values that commands take as arguments.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

/// Reads a variant by its name. Help and errors then list the names.
pub fn variant<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Send + Sync,
    &'static str: From<T>,
{
    let names = T::VARIANTS.iter().map(|&variant| <&str>::from(variant));
    PossibleValuesParser::new(names).try_map(|name| {
        let is_named = |&variant: &T| <&str>::from(variant).eq_ignore_ascii_case(&name);
        T::VARIANTS.iter().copied().find(is_named).ok_or("there is no such choice")
    })
}
