//! The root component: it owns the model, and ties it to timers, keys, the address and storage.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use stopsign_sim::history::History;
use stopsign_sim::selection::Selection;
use stopsign_sim::session::Session;
use yew::prelude::*;

use crate::browser::address::{self, Address};
use crate::browser::{keys, measure, progress, storage::Keeper};
use crate::library::{LESSONS, STORIES, place_of_lesson};
use crate::model::{Bookmark, Message, Model, Work};
use crate::views::{Page, page};

/// Faster than this, a beat of playing takes several steps at once.
const SHORTEST_BEAT_MILLIS: f64 = 25.0;
const TYPING_PAUSE_MILLIS: u32 = 300;
const SAVE_AFTER_MILLIS: u32 = 400;

pub enum Signal {
    Model(Message),
    Save,
    AddressChanged,
}

pub struct App {
    model: Rc<Model>,
    send: Callback<Message>,
    /// Shared with the handler for leaving the page, which cannot wait for a message to arrive.
    keeper: Rc<RefCell<(Keeper, Rc<Model>)>>,
    /// At most one of playing and a job is due; with neither, no code runs.
    next: Option<Timeout>,
    save: Option<Timeout>,
    /// What the browser's Back leads to from the first lesson opened.
    before_course: Option<Work>,
    /// The part of the page that answers the latest message.
    answer: Option<&'static str>,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Signal;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let send = link.callback(Signal::Model);
        let story = History::of(STORIES[0]).expect("the tests run every story");
        let model = Rc::new(Model::new(Session::new(story)));
        let keeper = Rc::new(RefCell::new((Keeper::default(), model.clone())));
        let (on_leaving, on_address) = (keeper.clone(), link.callback(|()| Signal::AddressChanged));
        let listeners = vec![
            EventListener::new(&window(), "pagehide", move |_| {
                let (keeper, model) = &mut *on_leaving.borrow_mut();
                keeper.keep(model);
            }),
            EventListener::new(&window(), "hashchange", move |_| on_address.emit(())),
            keys::listen(send.clone()),
        ];
        let mut app = Self {
            model,
            send,
            keeper,
            next: None,
            save: None,
            before_course: None,
            answer: None,
            _listeners: listeners,
        };
        app.follow_address(context, true);
        app
    }

    fn update(&mut self, context: &Context<Self>, signal: Signal) -> bool {
        match signal {
            Signal::Model(message) => {
                self.answer = answer_to(&message).or(self.answer);
                let (opens, revision) = (message.opens(), self.model.revision);
                self.apply(context, message);
                // Once the work is no longer the link's, a reload must bring back the work.
                let is_in_course =
                    self.model.study.as_ref().is_some_and(|study| study.slug.is_some());
                if (opens || self.model.revision > revision) && !is_in_course {
                    address::clear();
                }
            }
            Signal::Save => return self.save_now(),
            Signal::AddressChanged => {
                self.follow_address(context, false);
            }
        }
        true
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.answer.take().into_iter().for_each(measure::bring_into_sight);
    }

    fn view(&self, _: &Context<Self>) -> Html {
        page(&Page { model: self.model.clone(), send: self.send.clone() })
    }
}

/// Where to look after `message`, as a selector.
fn answer_to(message: &Message) -> Option<&'static str> {
    match message {
        Message::Select(Some(Selection::Envelope(_))) => Some(".in-flight .open"),
        Message::Select(Some(_)) | Message::ShowPanel(_) => Some(".details"),
        Message::Act(_)
        | Message::ActOn(..)
        | Message::Open(_)
        | Message::RunUntil(_)
        | Message::AddBranch { .. } => Some(".headline"),
        Message::Notify(Some(_)) => Some(".notice"),
        _ => None,
    }
}

impl App {
    fn apply(&mut self, context: &Context<Self>, message: Message) {
        if message.opens() && self.save.is_some() {
            self.save_now();
        }
        let restarts_timer =
            !matches!(message, Message::Select(_) | Message::ShowPanel(_) | Message::ShowForm(_));
        let place = |model: &Model| {
            model.study.as_ref().map(|study| (model.generation, study.beat, study.is_done))
        };
        let before = place(&self.model);
        Rc::make_mut(&mut self.model).update(message);
        if let Some(study) = self.model.study.as_ref().filter(|_| place(&self.model) != before) {
            progress::note(study);
        }
        self.keeper.borrow_mut().1 = self.model.clone();
        if restarts_timer {
            self.next = self.schedule();
        }
        if self.save.is_none() && (self.model.job.is_none() || self.model.draft.is_some()) {
            let link = context.link().clone();
            let wait = SAVE_AFTER_MILLIS * if self.model.playing.is_some() { 10 } else { 1 };
            self.save = Some(Timeout::new(wait, move || link.send_message(Signal::Save)));
        }
    }

    fn schedule(&self) -> Option<Timeout> {
        let (wait, message) = if self.model.job.is_some() {
            (
                if self.model.is_job_an_edit_not_begun() { TYPING_PAUSE_MILLIS } else { 0 },
                Message::ContinueJob,
            )
        } else {
            let beat = self.model.playing.map(|_| self.model.beat_millis())?;
            let count = (SHORTEST_BEAT_MILLIS / beat).ceil();
            ((beat * count) as u32, Message::Beat(count as u32))
        };
        let send = self.send.clone();
        Some(Timeout::new(wait, move || send.emit(message)))
    }

    /// Returns whether there is news to show.
    fn save_now(&mut self) -> bool {
        self.save = None;
        let Some(warning) = self.keeper.borrow_mut().0.keep(&self.model) else { return false };
        Rc::make_mut(&mut self.model).warning = Some(warning);
        true
    }

    /// Opens what the address names. Just after loading, this tab's own work comes first.
    fn follow_address(&mut self, context: &Context<Self>, is_loading: bool) {
        let address = address::read();
        let fits = |work: &Work| match &address {
            Address::Link(link) => link.is_err(),
            Address::Lesson(slug) => work.lesson_slug() == Some(slug),
            Address::Plain => work.lesson_slug().is_none(),
        };
        let resumed = if is_loading { self.keeper.borrow_mut().0.resume(fits) } else { None };
        let is_in_course = self.model.study.as_ref().is_some_and(|study| study.slug.is_some());
        if matches!(address, Address::Lesson(_)) && !is_in_course {
            self.before_course = Some(self.model.work());
        }
        let work = match address {
            Address::Plain if is_in_course => Ok(self.before_course.take()),
            Address::Plain => Ok(None),
            Address::Lesson(slug) => lesson_work(slug).map(Some),
            Address::Link(Ok(link)) => {
                let (view, selection) =
                    (link.view.to_string(), link.selection.map(|it| it.to_string()));
                Ok(Some(Work { view, selection, ..Work::of_scenario(&link.scenario, link.step) }))
            }
            Address::Link(Err(error)) => Err(error.to_string()),
        };
        self.apply(context, Message::Notify(work.as_ref().err().cloned()));
        if let Some(work) = resumed.or(work.ok().flatten()) {
            self.apply(context, Message::Open(Rc::new(work)));
        }
    }
}

/// A lesson where the student left it, or from its start if that was its end.
fn lesson_work(slug: String) -> Result<Work, String> {
    let place = place_of_lesson(&slug).ok_or("There is no such lesson. Pick one under Lessons.")?;
    let beat = progress::all().get(&slug).filter(|mark| !mark.is_done).map_or(0, |mark| mark.beat);
    Ok(Work {
        lesson: Some(Bookmark { slug: Some(slug), beat }),
        ..Work::of_scenario(LESSONS[place].text, 0)
    })
}
