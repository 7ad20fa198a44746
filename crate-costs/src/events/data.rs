//! Serializing values that hold handles, which only the catalog can read.

use std::rc::Rc;

use serde::{Serialize, Serializer};
use stopsign_core::{Ballot, Error, NodeId, Reaction, Scope, Seal, SlotState};
use stopsign_world::action::CrashPoint;
use stopsign_world::catalog::{Catalog, Client, ConfigurationKey, Datum, Key, Word};
use stopsign_world::check::Check;
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::Kind;
use stopsign_world::event::{CallMoment, Loss, Refusal, Resignation};

pub(super) trait Data {
    fn write<S: Serializer>(&self, catalog: &Catalog, out: S) -> Result<S::Ok, S::Error>;
}

pub(super) struct InCatalog<'a, T: ?Sized>(pub &'a T, pub &'a Catalog);

impl<T: Data + ?Sized> Serialize for InCatalog<'_, T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.write(self.1, out)
    }
}

/// Each of these types is written as the value that follows it.
macro_rules! written_as {
    ($($($type:ty),+ => |$value:ident, $catalog:pat_param| $plain:expr;)*) => {$($(
        impl Data for $type {
            fn write<S: Serializer>(&self, $catalog: &Catalog, out: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                $plain.serialize(out)
            }
        }
    )+)*};
}

written_as! {
    bool, u16, u32, u64, f64, str, Box<str>, String, NodeId, Scope, SlotState => |value, _| value;
    Kind, Mode, Check, Reaction, Seal, Loss, CallMoment, CrashPoint, Resignation => |name, _| <&str>::from(name);
    Ballot => |ballot, _| (*ballot != Ballot::NONE).then(|| ballot.to_string());
    Refusal => |refusal, _| refusal.name().to_string();
    Error => |error, _| Refusal::Core(*error).name().to_string();
    ConfigurationKey => |key, _| key.id;
    Word => |word, catalog| catalog.word(*word);
    Key => |key, catalog| catalog.key_name(*key);
    Client => |client, catalog| catalog.client_name(*client);
    Datum => |datum, catalog| catalog.text_of(*datum);
}

impl<T: Data + ?Sized> Data for &T {
    fn write<S: Serializer>(&self, catalog: &Catalog, out: S) -> Result<S::Ok, S::Error> {
        T::write(self, catalog, out)
    }
}

impl<T: Data + ?Sized> Data for Rc<T> {
    fn write<S: Serializer>(&self, catalog: &Catalog, out: S) -> Result<S::Ok, S::Error> {
        T::write(self, catalog, out)
    }
}

impl<T: Data> Data for Option<T> {
    fn write<S: Serializer>(&self, catalog: &Catalog, out: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(|value| InCatalog(value, catalog)).serialize(out)
    }
}

impl<T: Data> Data for [T] {
    fn write<S: Serializer>(&self, catalog: &Catalog, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter().map(|item| InCatalog(item, catalog)))
    }
}

impl<T: Data> Data for Vec<T> {
    fn write<S: Serializer>(&self, catalog: &Catalog, out: S) -> Result<S::Ok, S::Error> {
        self[..].write(catalog, out)
    }
}
