//! The root component: it owns the model, and ties it to timers, keys, the address and storage.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use stopsign_app::address::Address;
use stopsign_app::model::{Coding, Load, Message, Model, Move, Notify, Study, whole_work};
use stopsign_app::session::Session;
use stopsign_app::storage::{Due, Keeper, course_progress};
use stopsign_app::work::Work;
use stopsign_scenario::history::History;
use web_sys::Element;
use yew::prelude::*;

use crate::browser::rescue::Lifeline;
use crate::browser::sandbox::Courier;
use crate::browser::tools::{self, Tools};
use crate::browser::wording::Wording;
use crate::browser::{address, focus, keys, measure, presses, sight, storage, timer};
use crate::frame::frame;
use crate::library::{LESSONS, STORIES, index_of_lesson};
use crate::views::Page;

const SAVE_AFTER_MILLIS: u32 = 400;

pub fn mount(element: Element, tools: Tools) {
    tools::set(tools);
    yew::Renderer::<App>::with_root_and_props(element.clone(), Root { element }).render();
}

#[derive(PartialEq, Properties)]
struct Root {
    element: Element,
}

enum Signal {
    Model(Message),
    Save,
    WordsDue,
    AddressChanged,
}

struct App {
    model: Rc<Model>,
    lifeline: Rc<Lifeline>,
    send: Callback<Message>,
    /// Shared with the handler for leaving the page, which cannot wait for a message to arrive.
    keeper: Rc<RefCell<Keeper>>,
    next: Option<Timeout>,
    save: Option<Timeout>,
    courier: Courier,
    wording: Wording,
    /// What the browser's Back leads to from the first lesson opened.
    before_course: Option<Work>,
    /// The part of the page that answers the latest message.
    answer: Option<&'static str>,
    focus: focus::Trail,
    /// The generation of the work that was last drawn, and the sentence of its lesson.
    drawn: (u32, Option<usize>),
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Signal;
    type Properties = Root;

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let send = link.callback(Signal::Model);
        let story = History::of(STORIES[0]).expect("the tests run every story");
        let model = Rc::new(Model::new(Session::new(story)));
        let lifeline = Lifeline::new(context.props().element.clone(), model.clone());
        let id = (js_sys::Math::random() * 1e9) as u32;
        let keeper = Rc::new(RefCell::new(Keeper::new(storage::of_tab(), storage::shared(), id)));
        let (leaving, on_address) =
            ((keeper.clone(), lifeline.clone()), link.callback(|()| Signal::AddressChanged));
        let mut listeners = vec![
            EventListener::new(&window(), "pagehide", move |_| {
                leaving.0.borrow_mut().keep(&leaving.1.model(), now());
            }),
            EventListener::new(&window(), "hashchange", move |_| on_address.emit(())),
            keys::listen(&window(), send.clone()),
        ];
        listeners.extend(presses::guard(&context.props().element));
        let mut app = Self {
            model,
            lifeline,
            send,
            keeper,
            next: None,
            save: None,
            courier: Courier::default(),
            wording: Wording::default(),
            before_course: None,
            answer: None,
            focus: focus::Trail::default(),
            drawn: (0, None),
            _listeners: listeners,
        };
        app.follow_address(context, true);
        if app.is_at_opening() && !measure::prefers_stillness() {
            app.apply(context, Move::Tour.into());
        }
        app
    }

    fn update(&mut self, context: &Context<Self>, signal: Signal) -> bool {
        self.focus = focus::Trail::within(&context.props().element);
        match signal {
            Signal::Model(message) => {
                let (opens, before) = (message.opens(), self.model.version());
                let was_in = self.model.course_slug().map(str::to_owned);
                self.apply(context, message.clone());
                self.answer = sight::answer_to(&message, &self.model).or(self.answer);
                let after = self.model.version();
                let is_changed = after.generation == before.generation && after != before;
                // Once the work is no longer the address's, a reload must bring back the work.
                match self.model.course_slug() {
                    None if opens || is_changed => address::clear(),
                    lesson if lesson != was_in.as_deref() => address::follow_lesson(lesson),
                    _ => {}
                }
            }
            Signal::Save => return self.save_now(),
            Signal::WordsDue => self.wording.catch_up(),
            Signal::AddressChanged => self.follow_address(context, false),
        }
        true
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let beat = self.model.study().filter(|_| self.model.is_guided()).map(Study::beat);
        let shown = (self.model.version().generation, beat);
        let starts_afresh = std::mem::replace(&mut self.drawn, shown) != shown;
        std::mem::take(&mut self.focus).regain();
        if let Some(answer) = self.answer.take().or(starts_afresh.then_some("header")) {
            sight::reveal(&context.props().element, answer);
        }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let page = |model: &Rc<Model>| Page { model: model.clone(), send: self.send.clone() };
        frame(&page(&self.model), &page(self.wording.earlier_model().unwrap_or(&self.model)))
    }
}

/// In milliseconds since 1970.
fn now() -> u64 {
    js_sys::Date::now() as u64
}

impl App {
    fn apply(&mut self, context: &Context<Self>, message: Message) {
        if message.opens() && self.model.is_modified() {
            self.save_now();
        }
        let (only_looks, was_playing) = (message.only_looks(), self.model.playback().is_playing());
        let is_answer = matches!(message, Message::Coding(Coding::Answered(_)));
        let only_moves = matches!(message, Message::Move(Move::Seek(_) | Move::Elapsed(_)));
        let before = std::mem::replace(&mut self.model, self.lifeline.update(message));
        self.courier.follow(&self.model, is_answer, &self.send);
        let starts_or_stops = was_playing != self.model.playback().is_playing();
        if !only_looks || starts_or_stops {
            self.next = timer::schedule(&self.model, &self.send);
        }
        if only_moves && !starts_or_stops {
            let link = context.link().clone();
            self.wording.follow_move(before, move || link.send_message(Signal::WordsDue));
        } else {
            self.wording.catch_up();
        }
        let (due, link) = (self.keeper.borrow().due(&self.model), context.link().clone());
        let timer = || Timeout::new(SAVE_AFTER_MILLIS, move || link.send_message(Signal::Save));
        match due {
            Due::Now => _ = self.save_now(),
            Due::Soon => _ = self.save.get_or_insert_with(timer),
            Due::AfterAPause => self.save = Some(timer()),
            Due::Later => {}
        }
    }

    /// Whether neither a link nor the reader has made the page show anything but its first story.
    fn is_at_opening(&self) -> bool {
        let is_untouched = whole_work(&self.model) == Work::of_scenario(STORIES[0], 0);
        let is_plain = matches!(address::read(), Address::Plain);
        is_untouched && is_plain && self.model.job().is_none()
    }

    /// Returns whether there is news to show.
    fn save_now(&mut self) -> bool {
        self.save = None;
        let Some(warning) = self.keeper.borrow_mut().keep(&self.model, now()) else { return false };
        self.model = self.lifeline.update(Notify::Warning(warning).into());
        self.wording.catch_up();
        true
    }

    /// Opens what the address names. Just after loading, this tab's own work comes first.
    fn follow_address(&mut self, context: &Context<Self>, is_loading: bool) {
        let address = address::read();
        let resumed = if is_loading { self.keeper.borrow_mut().resume(&address) } else { None };
        let is_in_course = self.model.course_slug().is_some();
        if matches!(address, Address::Lesson(_)) && !is_in_course {
            self.before_course = Some(whole_work(&self.model));
        }
        let work = match address {
            Address::Plain if is_in_course => Ok(self.before_course.take()),
            Address::Plain => Ok(None),
            Address::Lesson(slug) => lesson_work(slug).map(Some),
            Address::Link(linked) => {
                linked.map(|work| Some(*work)).map_err(|error| error.to_string())
            }
        };
        let notice = Notify::Notice(work.as_ref().err().cloned());
        if let Some(work) = resumed.or(work.ok().flatten()) {
            self.apply(context, Load::Work(Rc::new(work)).into());
        }
        let notice = Message::from(notice);
        self.apply(context, notice.clone());
        self.answer = sight::answer_to(&notice, &self.model);
    }
}

/// A lesson where the student left it, or from its start if they have finished it.
fn lesson_work(slug: String) -> Result<Work, String> {
    let index = index_of_lesson(&slug).ok_or("There is no such lesson. Pick one under Lessons.")?;
    let progress = course_progress(&*storage::shared()).remove(&slug).unwrap_or_default();
    let beat = if progress.is_done { 0 } else { progress.beat };
    Ok(Work::of_lesson(LESSONS[index].text, Some(slug), beat))
}
