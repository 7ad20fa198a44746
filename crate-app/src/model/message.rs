//! What can be asked of the model.

use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_pictures::picture::SequenceFilter;
use stopsign_world::action::{Action, Intervention};
use stopsign_world::envelope::{EnvelopeId, Kind};
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;

use super::layout::Form;
use super::trace::OpenTrace;
use crate::session::Goal;
use crate::viewpoint::{Panel, View};
use crate::work::Work;

/// Each group converts into one with `into`.
#[derive(Clone, derive_more::From)]
pub enum Message {
    Move(Move),
    Lesson(LessonMove),
    Change(Change),
    Branching(Branching),
    Coding(Coding),
    Load(Load),
    Show(Show),
    Notify(Notify),
}

/// Going to another step, and playing.
#[derive(Clone)]
pub enum Move {
    Forward,
    Back,
    /// The next sentence while following a lesson or going by sentence, and otherwise the next step.
    Advance {
        instantly: bool,
    },
    Retreat,
    Seek(Step),
    /// Goes to a step that an explanation cites, and lights up envelopes.
    Visit(Step, Rc<[Step]>),
    TogglePlay,
    /// Starts playing, but leaves the step on show for its full time. A reader with no controls
    /// cannot answer, so playing must then pass a lesson's questions.
    Autoplay {
        stops_to_ask: bool,
    },
    /// Plays a story by its narration, past what is routine, and any other run without end.
    Tour,
    /// The time to play this many steps has passed.
    Elapsed(u32),
}

#[derive(Clone, Copy)]
pub enum LessonMove {
    /// `instantly` skips the playing of the beat's events.
    Next {
        instantly: bool,
    },
    Previous,
    /// To a beat, also from the student's own branch.
    GoTo(usize),
    Answer(usize),
    Hint,
    ShowSolution,
}

/// Changing the run on show.
#[derive(Clone)]
pub enum Change {
    Act(Action),
    /// Acts on an envelope, or else delivers it.
    ActOn(EnvelopeId, Option<Intervention>),
    /// Drops the envelope that is selected, if one is.
    DropSelected,
    /// Cuts both directions between two machines.
    CutLink(NodeId, NodeId),
    /// Sets the latencies of so many regions.
    SpreadOverRegions(usize),
    RunUntil(Goal),
    ExpectThisState,
    Edit(String),
    /// Puts `format 1` on top of the editor's text.
    DeclareFormat1,
    DiscardDraft,
    Undo,
    Redo,
}

#[derive(Clone)]
pub enum Branching {
    Switch(usize),
    Rename(usize, String),
    Delete(usize),
    Compare(Option<usize>),
    /// Makes the compared branch the current one, so that the panels speak of it, and selects in it.
    SelectInCompared(Option<Selection>),
    /// Opens a scenario that the page has worked out: at a step, or else where it goes wrong.
    Add {
        name: String,
        scenario: String,
        step: Option<Step>,
    },
}

/// The user's own node.
#[derive(Clone)]
pub enum Coding {
    Type(String),
    /// Plays every branch again, over the code in the editor.
    Run,
    ToggleHidden,
    /// The lines of recording that the errand has brought.
    Answered(Rc<str>),
    Failed(String),
}

/// Putting other work on show, and jobs.
#[derive(Clone)]
pub enum Load {
    Work(Rc<Work>),
    /// Opens work, and plays it as [`Move::Tour`] does.
    Play(Rc<Work>),
    Trace(OpenTrace),
    CloseTrace,
    ContinueJob,
    CancelJob,
}

/// Looking at the same step in another way.
#[derive(Clone)]
pub enum Show {
    Selection(Option<Selection>),
    /// Selects in a picture. Playing waits while the card that this opens is there.
    Pick(Option<Selection>),
    CloseCard,
    View(View),
    Panel(Panel),
    /// The form that is open closes.
    Form(Option<Form>),
    Filter(SequenceFilter),
    Speed(f64),
    ToggleQuiet,
    Hide(Vec<Kind>),
    /// Whether a story is moved through by its sentences, until the reader takes it over.
    BySentence(bool),
    TogglePresenting,
    /// Opens the full debugger round a lesson, or puts it away.
    ToggleExploring,
    /// Closes the card, or else the form or the panel, or else stops presenting.
    Escape,
}

#[derive(Clone)]
pub enum Notify {
    /// About the step on show, and gone with it.
    Notice(Option<String>),
    /// It stays until it is dismissed.
    Warning(&'static str),
    Dismiss,
}

impl Message {
    /// Whether it puts other work on show.
    pub fn opens(&self) -> bool {
        matches!(self, Self::Load(Load::Work(_) | Load::Play(_) | Load::Trace(_)))
    }

    /// Whether it does something to the machines or the network.
    pub fn acts(&self) -> bool {
        use Change::*;
        matches!(
            self,
            Self::Change(Act(_) | ActOn(..) | DropSelected | CutLink(..) | SpreadOverRegions(_))
        )
    }

    /// Whether it comes with time, and not from the user.
    pub fn is_from_timer(&self) -> bool {
        matches!(self, Self::Move(Move::Elapsed(_)) | Self::Load(Load::ContinueJob))
    }

    /// Whether it leaves the run, the step and the speed as they are.
    pub fn only_looks(&self) -> bool {
        matches!(self, Self::Show(_) | Self::Notify(_) | Self::Coding(Coding::Type(_)))
            && !matches!(self, Self::Show(Show::Speed(_)))
    }

    /// The text that it brings to be run.
    pub fn scenario(&self) -> Option<&str> {
        match self {
            Self::Change(Change::Edit(scenario))
            | Self::Branching(Branching::Add { scenario, .. }) => Some(scenario),
            Self::Load(Load::Work(work) | Load::Play(work)) => {
                Some(&work.session.branches.get(work.session.current)?.scenario)
            }
            _ => None,
        }
    }
}
