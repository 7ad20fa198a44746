//! The state of a player, and what its controls let through to the model.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use stopsign_app::model::{LessonMove, Load, Message, Model, Move, Show};
use stopsign_app::session::Session;
use stopsign_app::work::Work;
use stopsign_pictures::export::{Options, Place, Stepping};
use stopsign_player::{Controls, Look, Settings, Trouble};
use stopsign_scenario::history::History;
use stopsign_words::lesson::Lesson;
use stopsign_world::time::Step;
use web_sys::Element;
use yew::AppHandle;
use yew::prelude::*;

use super::host::{Announcer, Host};
use super::phase::Phase;
use super::view;
use crate::browser::{focus, keys, presses, rescue::Lifeline, sight, timer};
use crate::views::Page;

/// How long a loop stays on its last picture.
const REST_MILLIS: u32 = 1500;

#[derive(Properties)]
pub struct PlayerProps {
    pub root: Element,
    pub host: Host,
}

impl PartialEq for PlayerProps {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

pub enum Signal {
    Model(Message),
    Open(Result<Rc<Work>, Trouble>, Vec<Message>),
    AttributeChanged(String),
    InSight(bool),
    /// Yew ignores a `destroy` that overtakes the creation, which a message cannot.
    Destroy(AppHandle<Player>),
}

pub struct Player {
    lifeline: Rc<Lifeline>,
    host: Host,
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
    look: Look,
    /// Where playing begins and ends.
    span: [Step; 2],
    /// Playing has come to its end, and will start again.
    is_between_laps: bool,
    _listeners: Vec<EventListener>,
}

impl Component for Player {
    type Message = Signal;
    type Properties = PlayerProps;

    fn create(context: &Context<Self>) -> Self {
        let (PlayerProps { root, host }, send) =
            (context.props(), context.link().callback(Signal::Model));
        let blank = History::of("").expect("the default set-up is valid");
        let lifeline = Lifeline::new(root.clone(), Rc::new(Model::new(Session::new(blank))));
        let (own_host, own_lifeline) = (host.clone(), lifeline.clone());
        let shortcuts = keys::listen_unless(root, send.clone(), move |message| {
            leads_nowhere(message, &own_lifeline.model(), own_host.settings().controls)
        });
        Self {
            lifeline,
            host: host.clone(),
            settings: host.settings(),
            phase: Phase::Loading(Vec::new()),
            is_in_sight: false,
            next: None,
            announcer: Announcer::default(),
            focus: focus::Trail::default(),
            answer: None,
            look: Look::default(),
            span: [0, Step::MAX],
            is_between_laps: false,
            _listeners: presses::guard(root).into_iter().chain([shortcuts]).collect(),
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
            Signal::Open(Ok(work), presses) => {
                self.phase = Phase::Loading(presses);
                self.apply(Load::Work(work).into());
            }
            Signal::Open(Err(trouble), _) => {
                self.apply(Load::CancelJob.into());
                self.enter(Phase::Failed(trouble));
            }
            Signal::AttributeChanged(name) => {
                self.follow_settings();
                let is_playing = self.lifeline.model().playback().is_playing();
                match (&self.phase, name.as_str()) {
                    (Phase::Showing, "step") => self.go_to_start(),
                    (Phase::Showing, "select" | "heartbeats") => self.follow_highlights(true),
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

    fn view(&self, _: &Context<Self>) -> Html {
        let page = Page { model: self.lifeline.model(), send: self.send.clone() };
        let app = self.host.attribute("app");
        view::player(&page, &self.phase, &self.settings, &self.look, app.as_deref())
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        std::mem::take(&mut self.focus).regain();
        if let Some(answer) = self.answer.take() {
            sight::reveal(&context.props().root, answer);
        }
        self.announcer.announce(&self.host, &self.phase, &self.lifeline.model());
    }
}

impl Player {
    /// Takes what the reader asks for, as far as the controls allow it.
    fn take(&mut self, message: Message) {
        let model = self.lifeline.model();
        let is_at_end = model.timeline_step() == model.last_step();
        match (self.settings.controls, &message) {
            (_, Message::Move(Move::Elapsed(_))) => self.play_on(message),
            (_, Message::Load(_)) => self.apply(message),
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

    fn play_on(&mut self, elapsed: Message) {
        if self.is_between_laps {
            return self.toggle_play();
        }
        let ([_, to], before) = (self.span, self.lifeline.model().timeline_step());
        self.apply(elapsed);
        if before < to && to <= self.lifeline.model().timeline_step() {
            self.apply(Move::Seek(to).into());
        }
        // A lesson stops to wait for its reader.
        let loops = self.settings.options.loops == Some(true);
        if loops && self.has_played_out() && !self.lifeline.model().is_on_lesson() {
            self.is_between_laps = true;
            self.schedule();
        }
    }

    fn has_played_out(&self) -> bool {
        let (model, [_, to]) = (self.lifeline.model(), self.span);
        !model.playback().is_playing() && model.timeline_step() >= to.min(model.last_step())
    }

    /// At the end, playing starts again. At a challenge, it goes on with the solution.
    fn toggle_play(&mut self) {
        let model = self.lifeline.model();
        if self.has_played_out() {
            if model.is_challenge_untried() {
                return self.apply(LessonMove::ShowSolution.into());
            } else if model.last_step() == 0 {
                return;
            }
            self.apply(Move::Seek(self.span[0]).into());
        }
        self.apply(Move::TogglePlay.into());
    }

    fn apply(&mut self, message: Message) {
        let was_playing = self.lifeline.model().playback().is_playing();
        let (only_looks, is_cancel) =
            (message.only_looks(), matches!(message, Message::Load(Load::CancelJob)));
        self.is_between_laps &= only_looks;
        let model = self.lifeline.update(message);
        if let (Phase::Loading(presses), None) = (&self.phase, model.job()) {
            match model.draft().and_then(|draft| Some((draft.problem()?, draft.text()))) {
                _ if is_cancel => self.enter(Phase::Failed("Cancelled.".to_owned().into())),
                Some((problem, text)) => self.enter(Phase::Failed(Trouble::of(problem, text))),
                _ => self.start(presses.clone()),
            }
        }
        if !only_looks || was_playing != model.playback().is_playing() {
            self.schedule();
        }
    }

    fn start(&mut self, presses: Vec<Message>) {
        self.enter(Phase::Showing);
        self.follow_settings();
        if !presses.is_empty() {
            self.follow_highlights(false);
            return presses.into_iter().for_each(|press| self.apply(press));
        }
        if self.settings.options.step.or(self.first_place()).is_some() {
            self.go_to_start();
        }
        self.follow_highlights(false);
        if self.settings.autoplay && !self.has_played_out() {
            let stops_to_ask = self.settings.controls != Controls::None;
            self.apply(Move::Autoplay { stops_to_ask }.into());
        }
    }

    fn go_to_start(&mut self) {
        let step = self.settings.options.step.map_or(self.span[0], |place| self.steps_of(place).1);
        self.apply(Move::Seek(step.min(self.lifeline.model().last_step())).into());
    }

    /// The end has no number: a comparison can be longer than the current branch, and a reader can go on.
    fn steps_of(&self, place: Place) -> (Step, Step) {
        place.steps(&Lesson::of(self.lifeline.model().session().history()).beats, Step::MAX)
    }

    /// What a link has switched on stays, unless the attributes `have_changed`.
    fn follow_highlights(&mut self, have_changed: bool) {
        let (options, model) = (&self.settings.options, self.lifeline.model());
        let (selection, quiet) = (options.selection, options.filter.quiet);
        if quiet != model.layout().shows_quiet() && (quiet || have_changed) {
            self.apply(Show::ToggleQuiet.into());
        }
        if selection.is_some() || have_changed {
            self.apply(Show::Selection(selection).into());
        }
    }

    fn follow_settings(&mut self) {
        self.settings = self.host.settings();
        let model = self.lifeline.model();
        self.look = Look::of(model.session().history(), &self.settings, model.study().is_some());
        let options = &self.settings.options;
        let hiding = Options { hide: options.hide.clone(), ..Options::default() };
        self.settings.faults.extend(hiding.check(model.session().history()).err());
        let wishes = [
            Show::Speed(f64::from(options.speed_percent) / 100.0),
            Show::Hide(options.hidden_kinds(model.session().history())),
            Show::BySentence(options.by == Some(Stepping::Sentence)),
        ];
        if matches!(self.phase, Phase::Showing) {
            wishes.into_iter().for_each(|wish| self.apply(wish.into()));
        }
        self.span = [
            self.first_place().map_or(0, |from| self.steps_of(from).0),
            self.settings.options.to.map_or(Step::MAX, |to| self.steps_of(to).1),
        ];
    }

    /// Going by sentence skips the set-up.
    fn first_place(&self) -> Option<Place> {
        let after_set_up = self.lifeline.model().goes_by_sentence().then_some(Place::Sentence(1));
        self.settings.options.from.or(after_set_up)
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.announcer) = (phase, Announcer::default());
    }

    /// Out of sight, a run is still loaded but does not play.
    fn schedule(&mut self) {
        let model = self.lifeline.model();
        let is_wanted = self.is_in_sight || model.job().is_some();
        let send = self.send.clone();
        self.next = match (is_wanted, self.is_between_laps) {
            (false, _) => None,
            (true, false) => timer::schedule(&model, &send),
            (true, true) => {
                let millis = REST_MILLIS * 100 / self.settings.options.speed_percent;
                Some(Timeout::new(millis, move || send.emit(Move::Elapsed(1).into())))
            }
        };
    }
}

/// Such a key is left to the page round the player, which may be a slide show.
fn leads_nowhere(message: &Message, model: &Model, controls: Controls) -> bool {
    let study = model.study().filter(|_| model.is_on_lesson() || model.is_challenge_untried());
    match (message, study) {
        (Message::Move(Move::Retreat), Some(study)) => study.beat() == 0,
        (Message::Move(Move::Retreat), None) => model.timeline_step() == 0,
        // With the full controls, time goes on past the end.
        (Message::Move(Move::Advance { .. }), _) if controls == Controls::Full => false,
        (Message::Move(Move::Advance { .. }), Some(study)) => {
            study.is_last_beat() && !study.can_reveal()
        }
        (Message::Move(Move::Advance { .. }), None) => model.timeline_step() == model.last_step(),
        _ => false,
    }
}
