//! Values that commands take as arguments.

use std::fmt::Display;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use stopsign_world::time::Step;
use strum::VariantArray;

/// Reads a variant by its name. Help and errors then list the names.
pub fn variant<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Display + Send + Sync,
    &'static str: From<T>,
{
    let names = T::VARIANTS.iter().map(|&variant| <&str>::from(variant));
    PossibleValuesParser::new(names).try_map(|name| one_of(T::VARIANTS, &name.to_lowercase()))
}

/// The one of `choices` that is called `name`.
fn one_of<T: Copy + Display>(choices: &[T], name: &str) -> Result<T, String> {
    choices.iter().copied().find(|choice| choice.to_string() == name).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(T::to_string).collect();
        format!("choose one of {}", names.join(", "))
    })
}

#[derive(Clone, Copy, Default)]
pub enum StepChoice {
    Number(Step),
    #[default]
    Last,
}

impl FromStr for StepChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "last" => Ok(Self::Last),
            _ => text.parse().map(Self::Number).or(Err("write a number from 0, or `last`")),
        }
    }
}

impl StepChoice {
    pub fn up_to(self, last: Step) -> Result<Step, String> {
        match self {
            Self::Number(step) if step > last => {
                Err(format!("There is no step {step}. Choose one from 0 to {last}, or `last`."))
            }
            Self::Number(step) => Ok(step),
            Self::Last => Ok(last),
        }
    }
}
