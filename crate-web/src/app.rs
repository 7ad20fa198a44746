//! The root component: it owns the model, and ties it to timers, keys, the address and storage.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use stopsign_sim::history::History;
use stopsign_sim::session::Session;
use yew::prelude::*;

use crate::browser::{address, keys, storage::Keeper};
use crate::model::{Message, Model, Work};
use crate::stories::STORIES;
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
        let mut app = Self { model, send, keeper, next: None, save: None, _listeners: listeners };
        let resumed =
            if app.open_link(context) { None } else { app.keeper.borrow_mut().0.resume() };
        if let Some(work) = resumed {
            app.apply(context, Message::Open(Rc::new(work)));
        }
        app
    }

    fn update(&mut self, context: &Context<Self>, signal: Signal) -> bool {
        match signal {
            Signal::Model(message) => {
                let (opens, revision) = (message.opens(), self.model.revision);
                self.apply(context, message);
                // Once the work is no longer the link's, a reload must bring back the work.
                if opens || self.model.revision > revision {
                    address::clear();
                }
            }
            Signal::Save => return self.save_now(),
            Signal::AddressChanged => {
                self.open_link(context);
            }
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        page(&Page { model: self.model.clone(), send: self.send.clone() })
    }
}

impl App {
    fn apply(&mut self, context: &Context<Self>, message: Message) {
        if message.opens() && self.save.is_some() {
            self.save_now();
        }
        let restarts_timer =
            !matches!(message, Message::Select(_) | Message::ShowPanel(_) | Message::ShowForm(_));
        Rc::make_mut(&mut self.model).update(message);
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
        Rc::make_mut(&mut self.model).update(Message::Notify(Some(warning.into())));
        true
    }

    /// Returns whether the address held a link that could be read.
    fn open_link(&mut self, context: &Context<Self>) -> bool {
        let (message, opened) = match address::link() {
            Ok(None) => return false,
            Ok(Some(link)) => {
                let (view, selection) =
                    (link.view.to_string(), link.selection.map(|it| it.to_string()));
                (
                    Message::Open(Rc::new(Work {
                        view,
                        selection,
                        ..Work::of_scenario(&link.scenario, link.step)
                    })),
                    true,
                )
            }
            Err(error) => (Message::Notify(Some(error.to_string())), false),
        };
        self.apply(context, message);
        opened
    }
}
