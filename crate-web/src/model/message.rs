//! What can be asked of the model.

use std::rc::Rc;

use stopsign_app::link::View;
use stopsign_app::session::Goal;
use stopsign_pictures::picture::SequenceFilter;
use stopsign_world::action::{Action, Intervention};
use stopsign_world::envelope::EnvelopeId;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;

use super::{Form, LessonMove, OpenTrace, Panel, Work};

#[derive(Clone)]
pub enum Message {
    Forward,
    Back,
    /// The next sentence while following a lesson, and otherwise the next step.
    Advance {
        instantly: bool,
    },
    Retreat,
    InLesson(LessonMove),
    Seek(Step),
    TogglePlay,
    /// Starts playing, but leaves the step on show for its full time.
    PlayAfterABeat,
    /// This many beats of playing have passed.
    Beat(u32),
    SetSpeed(f64),
    RunUntil(Goal),
    /// Goes to a step that an explanation cites, and lights up envelopes.
    Visit(Step, Rc<[Step]>),

    Act(Action),
    /// Acts on an envelope, or else delivers it.
    ActOn(EnvelopeId, Option<Intervention>),
    ExpectThisState,
    Undo,
    Redo,
    SwitchBranch(usize),
    RenameBranch(usize, String),
    DeleteBranch(usize),
    Compare(Option<usize>),
    /// Opens a scenario beside the others: at a step, or else where it goes wrong.
    AddBranch {
        name: String,
        scenario: String,
        step: Option<Step>,
    },

    Edit(String),
    DiscardDraft,
    Open(Rc<Work>),
    OpenTrace(Rc<dyn OpenTrace>),
    CloseTrace,
    ContinueJob,
    CancelJob,

    Select(Option<Selection>),
    ShowView(View),
    ShowPanel(Panel),
    ShowForm(Option<Form>),
    Filter(SequenceFilter),
    ToggleQuiet,
    TogglePresenting,
    /// Closes the form, or else stops presenting.
    Escape,
    Notify(Option<String>),
    Warn(&'static str),
    Dismiss,
}

impl Message {
    /// Whether it puts other work on show.
    pub fn opens(&self) -> bool {
        matches!(self, Self::Open(_) | Self::OpenTrace(_))
    }

    /// Whether it leaves the run, the step and the playing as they are.
    pub fn only_looks(&self) -> bool {
        use Message::*;
        matches!(
            self,
            ShowView(_)
                | ShowPanel(_)
                | ShowForm(_)
                | Filter(_)
                | ToggleQuiet
                | TogglePresenting
                | Escape
                | Notify(_)
                | Warn(_)
                | Dismiss
                | Select(_)
        )
    }

    /// The text that it brings to be run.
    pub fn scenario(&self) -> Option<&str> {
        match self {
            Self::Edit(scenario) | Self::AddBranch { scenario, .. } => Some(scenario),
            Self::Open(work) => Some(&work.session.branches.get(work.session.current)?.scenario),
            _ => None,
        }
    }
}
