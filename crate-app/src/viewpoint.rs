//! How a run is being looked at. Links and stored work hold it as a row of words.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use stopsign_core::NodeId;
use stopsign_pictures::picture::SequenceFilter;
use stopsign_world::envelope::Kind;
use stopsign_world::time::Step;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// The tabs of the main picture.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum View {
    #[default]
    Cluster,
    Sequence,
    Scenario,
}

/// What the dock beside the picture shows, when it has no form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Panel {
    #[default]
    Closed,
    Why,
    Changes,
    /// The envelopes in flight, and the calls.
    Traffic,
    Node,
    Algorithm,
    Checks,
}

/// A branch that is shown beside the current one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compared {
    pub branch: usize,
    pub is_on_left: bool,
}

/// Its text is the view, and then `name=value` for whatever else is set: `sequence node=2`.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Viewpoint {
    pub view: View,
    /// `None` for the panel that the selection opens.
    pub panel: Option<Panel>,
    /// A lesson has the full debugger round it.
    pub is_exploring: bool,
    pub filter: SequenceFilter,
    pub compared: Option<Compared>,
    /// The step at which Why was asked, while one of its lines is visited.
    pub asked_at: Option<Step>,
    /// The steps whose envelopes that line lights up.
    pub lit: Rc<[Step]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a word of the viewpoint is unknown")]
pub struct UnknownWord;

impl From<View> for Viewpoint {
    fn from(view: View) -> Self {
        Self { view, ..Self::default() }
    }
}

impl Viewpoint {
    /// Takes one `name=value`. `None` if either is unknown.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Option<()> {
        match name {
            "panel" => self.panel = Some(value.parse().ok()?),
            "explore" => self.is_exploring = value.parse().ok()?,
            "node" => self.filter.node = Some(NodeId(value.parse().ok()?)),
            "slot" => self.filter.slot = Some(value.parse().ok()?),
            "kind" => {
                // A name that is unknown is otherwise one that a later version has added.
                let own = || Kind::VARIANTS.iter().copied().find(|kind| kind.name() == value);
                let guests = value
                    .strip_prefix(GUEST_KIND_MARK)
                    .map(|name| Kind::named(&name.replace('\t', " ")).ok());
                self.filter.kind = Some(guests.unwrap_or_else(own)?);
            }
            "past" => self.filter.past_of = Some(value.parse().ok()?),
            "heartbeats" => self.filter.quiet = value.parse().ok()?,
            "left" | "right" => {
                let branch = value.parse().ok()?;
                self.compared = Some(Compared { branch, is_on_left: name == "left" });
            }
            "asked" => self.asked_at = Some(value.parse().ok()?),
            "lit" => {
                self.lit = value.split(',').map(|step| step.parse().ok()).collect::<Option<_>>()?
            }
            _ => return None,
        }
        Some(())
    }
}

/// Writes ` name=value`, if there is a value.
pub(crate) fn write_setting(
    out: &mut dyn fmt::Write,
    name: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(out, " {name}={value}"))
}

impl fmt::Display for Viewpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { view, panel, is_exploring, filter, compared, asked_at, lit } = self;
        write!(f, "{view}")?;
        write_setting(f, "panel", panel.map(<&str>::from))?;
        write_setting(f, "explore", is_exploring.then_some("true"))?;
        write_setting(f, "node", filter.node.map(|id| id.0))?;
        write_setting(f, "slot", filter.slot)?;
        write_setting(f, "kind", filter.kind.map(kind_setting))?;
        write_setting(f, "past", filter.past_of)?;
        write_setting(f, "heartbeats", filter.quiet.then_some("true"))?;
        if let Some(Compared { branch, is_on_left }) = compared {
            write_setting(f, if *is_on_left { "left" } else { "right" }, Some(branch))?;
        }
        write_setting(f, "asked", *asked_at)?;
        for (index, step) in lit.iter().enumerate() {
            write!(f, "{}{step}", if index == 0 { " lit=" } else { "," })?;
        }
        Ok(())
    }
}

impl FromStr for Viewpoint {
    type Err = UnknownWord;

    fn from_str(text: &str) -> Result<Self, UnknownWord> {
        let mut words = text.split(' ');
        let view: View = words.next().and_then(|word| word.parse().ok()).ok_or(UnknownWord)?;
        let mut viewpoint = Self::from(view);
        for word in words {
            let setting = word.split_once('=');
            setting.and_then(|(name, value)| viewpoint.set(name, value)).ok_or(UnknownWord)?;
        }
        Ok(viewpoint)
    }
}

impl From<Viewpoint> for String {
    fn from(viewpoint: Viewpoint) -> Self {
        viewpoint.to_string()
    }
}

impl TryFrom<String> for Viewpoint {
    type Error = UnknownWord;

    fn try_from(text: String) -> Result<Self, UnknownWord> {
        text.parse()
    }
}

const GUEST_KIND_MARK: &str = "own:";

/// Settings are parted by spaces, and no kind has a tab.
fn kind_setting(kind: Kind) -> String {
    match kind {
        Kind::Guest(_) => format!("{GUEST_KIND_MARK}{}", kind.name().replace(' ', "\t")),
        _ => kind.name().into(),
    }
}
