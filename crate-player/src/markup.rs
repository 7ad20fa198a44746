//! Markup as data, which `www/package/tree.js` turns into elements.

use serde::{Serialize, Serializer};
use stopsign_pictures::shape::Shape;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Markup {
    Text(String),
    Element {
        tag: &'static str,
        #[serde(serialize_with = "as_object")]
        attributes: Vec<(&'static str, String)>,
        children: Vec<Markup>,
    },
}

pub(crate) fn as_object<S: Serializer>(
    pairs: &[(impl AsRef<str>, String)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name.as_ref(), value)))
}

impl Markup {
    pub const NOTHING: Self = Self::Text(String::new());

    pub fn element(
        tag: &'static str,
        attributes: &[(&'static str, &str)],
        children: Vec<Self>,
    ) -> Self {
        let given = attributes.iter().filter(|(_, value)| !value.is_empty());
        let attributes = given.map(|&(name, value)| (name, value.into())).collect();
        Self::Element { tag, attributes, children }
    }

    pub fn classed(tag: &'static str, class: &str, children: Vec<Self>) -> Self {
        Self::element(tag, &[("class", class)], children)
    }

    pub fn of_shape(shape: &Shape) -> Self {
        let Some(tag) = shape.tag() else { return shape.words().into() };
        let attributes = shape.attributes();
        let attributes: Vec<_> = attributes.iter().map(|(name, value)| (*name, &**value)).collect();
        Self::element(tag, &attributes, shape.children().iter().map(Self::of_shape).collect())
    }
}

impl From<&str> for Markup {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
