//! The state of a player, and what its controls let through to the model.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use stopsign_app::model::{LessonMove, Load, Message, Model, Move, Show};
use stopsign_app::session::Session;
use stopsign_app::work::Work;
use stopsign_scenario::history::History;
use stopsign_world::time::Step;
use web_sys::Element;
use yew::AppHandle;
use yew::prelude::*;

use super::host::{Announcer, Host};
use super::phase::{Phase, Trouble};
use super::settings::{Controls, Settings};
use super::view::{self, Workbench};
use crate::browser::{focus, keys, presses, rescue::Lifeline, sight, timer};
use crate::views::Page;

#[derive(Properties)]
pub struct PlayerProps {
    pub root: Element,
    pub host: Host,
    pub workbench: Option<Workbench>,
}

impl PartialEq for PlayerProps {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

pub enum Signal {
    Model(Message),
    Open(Result<Rc<Work>, Trouble>, Option<Step>),
    AttributeChanged(String),
    InSight(bool),
    /// Yew ignores a `destroy` that overtakes the creation, which a message cannot.
    Destroy(AppHandle<Player>),
}

pub struct Player {
    lifeline: Rc<Lifeline>,
    send: Callback<Message>,
    settings: Settings,
    phase: Phase,
    is_in_sight: bool,
    next: Option<Timeout>,
    announcer: Announcer,
    focus: focus::Trail,
    /// The part of the player that answers the latest message.
    answer: Option<&'static str>,
    /// Finding this out reads the whole scenario, so it is not left to each step.
    is_narrated: bool,
    _listeners: Vec<EventListener>,
}

impl Component for Player {
    type Message = Signal;
    type Properties = PlayerProps;

    fn create(context: &Context<Self>) -> Self {
        let (PlayerProps { root, host, .. }, send) =
            (context.props(), context.link().callback(Signal::Model));
        let blank = History::of("").expect("the default set-up is valid");
        Self {
            lifeline: Lifeline::new(root.clone(), Rc::new(Model::new(Session::new(blank)))),
            settings: Settings::read(|name| host.attribute(name)),
            phase: Phase::Loading(None),
            is_in_sight: false,
            next: None,
            announcer: Announcer::default(),
            focus: focus::Trail::default(),
            answer: None,
            is_narrated: false,
            _listeners: keys::confine(root, send.clone())
                .into_iter()
                .chain(presses::guard(root))
                .collect(),
            send,
        }
    }

    fn update(&mut self, context: &Context<Self>, signal: Signal) -> bool {
        self.focus = focus::Trail::within(&context.props().root);
        match signal {
            Signal::Model(message) => {
                self.take(message.clone());
                let answer = sight::answer_to(&message, &self.lifeline.model());
                self.answer =
                    answer.filter(|_| self.settings.controls == Controls::Full).or(self.answer);
            }
            Signal::Open(Ok(work), step) => {
                self.phase = Phase::Loading(step);
                self.apply(Load::Work(work).into());
            }
            Signal::Open(Err(trouble), _) => {
                self.apply(Load::CancelJob.into());
                self.enter(Phase::Failed(trouble));
            }
            Signal::AttributeChanged(name) => {
                self.settings = Settings::read(|name| context.props().host.attribute(name));
                let is_playing = self.lifeline.model().playback().is_playing();
                match (&self.phase, name.as_str()) {
                    (Phase::Showing, "step") => {
                        self.apply(Move::Seek(self.settings.step.unwrap_or(0)).into())
                    }
                    (Phase::Showing, "autoplay") if self.settings.autoplay != is_playing => {
                        self.toggle_play()
                    }
                    _ => {}
                }
            }
            Signal::Destroy(handle) => {
                handle.destroy();
                return false;
            }
            Signal::InSight(is_in_sight) => {
                self.is_in_sight = is_in_sight;
                self.schedule();
                return false;
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let page = Page { model: self.lifeline.model(), send: self.send.clone() };
        view::player(
            &page,
            &self.phase,
            &self.settings,
            self.is_narrated,
            context.props().workbench,
        )
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        std::mem::take(&mut self.focus).regain();
        if let Some(answer) = self.answer.take() {
            sight::reveal(&context.props().root, answer);
        }
        self.announcer.announce(&context.props().host, &self.phase, &self.lifeline.model());
    }
}

impl Player {
    /// Takes what the reader asks for, as far as the controls allow it.
    fn take(&mut self, message: Message) {
        let model = self.lifeline.model();
        let is_at_end = model.timeline_step() == model.last_step();
        match (self.settings.controls, &message) {
            (_, Message::Move(Move::Elapsed(_)) | Message::Load(_)) => self.apply(message),
            (Controls::None, _) | (_, Message::Show(Show::TogglePresenting)) => {}
            _ if !matches!(self.phase, Phase::Showing) => {}
            (Controls::Playback, Message::Move(Move::TogglePlay)) => self.toggle_play(),
            (Controls::Playback, &Message::Show(Show::Pick(selection))) => {
                self.apply(Show::Selection(selection).into())
            }
            (Controls::Playback, _) if message.acts() => {}
            // Going on from the end would let time pass beyond what the author wrote.
            (Controls::Playback, Message::Move(Move::Forward)) if is_at_end => {}
            (Controls::Playback, Message::Move(Move::Advance { .. }))
                if is_at_end && !model.is_on_lesson() => {}
            _ => self.apply(message),
        }
    }

    /// At the end, playing starts again. At a challenge, it goes on with the solution.
    fn toggle_play(&mut self) {
        let model = self.lifeline.model();
        if !model.playback().is_playing() && model.timeline_step() == model.last_step() {
            if model.is_challenge_untried() {
                return self.apply(LessonMove::ShowSolution.into());
            } else if model.last_step() == 0 {
                return;
            }
            self.apply(Move::Seek(0).into());
        }
        self.apply(Move::TogglePlay.into());
    }

    fn apply(&mut self, message: Message) {
        let was_playing = self.lifeline.model().playback().is_playing();
        let (only_looks, is_cancel) =
            (message.only_looks(), matches!(message, Message::Load(Load::CancelJob)));
        let model = self.lifeline.update(message);
        if let (&Phase::Loading(step), None) = (&self.phase, model.job()) {
            match model.draft().and_then(|draft| Some((draft.problem()?, draft.text()))) {
                _ if is_cancel => self.enter(Phase::Failed(Trouble::Other("Cancelled.".into()))),
                Some((problem, text)) => {
                    self.enter(Phase::Failed(Trouble::Scenario(problem.clone(), text.clone())))
                }
                _ => self.start(step.or(self.settings.step)),
            }
        }
        if !only_looks || was_playing != model.playback().is_playing() {
            self.schedule();
        }
    }

    fn start(&mut self, step: Option<Step>) {
        self.enter(Phase::Showing);
        if let Some(step) = step {
            self.apply(Move::Seek(step).into());
        }
        let model = self.lifeline.model();
        self.is_narrated = model.session().history().narration(model.last_step()).is_some();
        if self.settings.autoplay && model.step() < model.last_step() {
            let stops_to_ask = self.settings.controls != Controls::None;
            self.apply(Move::Autoplay { stops_to_ask }.into());
        }
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.announcer) = (phase, Announcer::default());
    }

    /// Out of sight, a run is still loaded but does not play.
    fn schedule(&mut self) {
        let model = self.lifeline.model();
        let is_wanted = self.is_in_sight || model.job().is_some();
        self.next = is_wanted.then(|| timer::schedule(&model, &self.send)).flatten();
    }
}
