//! All that the page knows, and how messages change it. Nothing here touches the browser.

mod job;
mod lesson;
mod message;
mod shown;
mod trace;
mod update;
mod work;

use std::rc::Rc;

pub use job::{Job, Purpose};
pub use lesson::{LessonMove, Study};
pub use message::Message;
use stopsign_app::link::View;
use stopsign_app::session::Session;
use stopsign_pictures::picture::SequenceFilter;
use stopsign_world::history::History;
use stopsign_world::scenario::Problem;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;
pub use trace::{OpenTrace, open_trace};
pub use work::{Bookmark, Work};

pub const SPEEDS: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 16.0, 64.0];

#[derive(Clone)]
pub struct Model {
    pub session: Session,
    /// While there is one, it is on show in place of the session.
    pub trace: Option<Rc<dyn OpenTrace>>,
    pub study: Option<Study>,
    /// Counts the sessions that have been opened, so that each is saved apart.
    pub generation: u32,
    /// Whether the user has changed this session.
    pub is_modified: bool,
    /// Counts the user's changes.
    pub revision: u32,

    pub view: View,
    pub panel: Panel,
    pub form: Option<Form>,
    pub selection: Option<Selection>,
    /// Steps whose envelopes an explanation points at.
    pub lit: Rc<[Step]>,
    /// The step at which the explanation on show was asked for, while one of its lines is visited.
    pub asked_at: Option<Step>,
    pub compared_branch: Option<usize>,
    pub filter: SequenceFilter,
    pub shows_quiet: bool,
    pub is_presenting: bool,
    /// About the step on show, and gone with it.
    pub notice: Option<Rc<str>>,
    /// It stays until it is dismissed.
    pub warning: Option<&'static str>,
    /// Text in the editor that has not become the run.
    pub draft: Option<Draft>,

    pub playing: Option<Playing>,
    pub speed: f64,
    /// The step on show followed on the one before, so its envelopes may move.
    pub has_moved_on: bool,
    pub job: Option<Job>,
}

#[derive(Clone)]
pub struct Draft {
    pub text: Rc<str>,
    pub problem: Option<Problem>,
    /// The run that it is an edit of.
    base: Rc<History>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Playing {
    /// To the end of what is recorded.
    Recording,
    Live,
    /// Through a sentence of a lesson.
    Until(Step),
}

/// The tabs beside the picture.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Panel {
    Why,
    #[strum(to_string = "What changed")]
    Changes,
    Node,
    Checks,
}

/// What can take the tabs' place for a moment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Propose,
    Call,
    StopSign,
    Network,
    NewCluster,
    Lessons,
    Open,
    Rules,
    Share,
    Export,
    RunUntil,
    Branches,
    Help,
}

impl Model {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            trace: None,
            generation: 0,
            is_modified: false,
            revision: 0,
            view: View::Cluster,
            panel: Panel::Changes,
            form: None,
            selection: None,
            lit: Rc::default(),
            asked_at: None,
            compared_branch: None,
            filter: SequenceFilter::default(),
            shows_quiet: false,
            is_presenting: false,
            study: None,
            notice: None,
            warning: None,
            draft: None,
            playing: None,
            speed: 1.0,
            has_moved_on: false,
            job: None,
        }
    }

    /// How long the step on show stays while playing.
    pub fn beat_millis(&self) -> f64 {
        let millis = match (self.playing, self.study().map(Study::current)) {
            // However many events a sentence tells of, they take a few seconds.
            (Some(Playing::Until(_)), Some(beat)) => {
                (5000 / (beat.last_step - beat.first_step).max(1)).clamp(60, 750).into()
            }
            _ if self.is_quiet() => 350.0,
            _ => 1600.0,
        };
        millis / self.speed
    }
}
