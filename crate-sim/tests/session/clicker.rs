//! Somebody who clicks at random on all that the page offers.

use std::rc::Rc;

use stopsign_app::session::{Goal, Session};
use stopsign_scenario::history::{History, Moment};
use stopsign_sim::scenario::parse_action;
use stopsign_world::action::{Action, Intervention};
use stopsign_world::envelope::{Kind, Pattern};
use stopsign_world::random::Random;
use stopsign_world::world::World;
use strum::VariantArray;

pub const TEXTS: [&str; 9] = [
    "",
    "campaign 1 # no line break after this",
    "\u{feff}# Hello\r\ntitle A # B\r\nsay First\r\nseed 5\r\n\r\n  campaign 1 # go\r\nsettle\r\n\
     say Then\r\ncall ann at 2 add n 1\r\nrun 333ms\r\nexpect call ann ok 1\r\nsay Last\r\n",
    "campaign 1\nsettle\nexpect ok\nrun 7ms\nexpect log 1 never\npropose 1 x\nsettle\n",
    "expect log 1 never\nnodes 1 2 3 4 5\nsay Unreached\ncampaign 2\n",
    "seed 3\nlatency 1ms..40ms\nlearners 4\nchaos 900ms\nrun 120ms\n",
    "mode rotating\nlatency 0ms..3ms\npropose 2 a\npropose 3 b\ndeliver all\ntick 1 9\nsettle\n\
     reconfigure 1 to 2 3 4\nrun 410ms for 30 steps\nsettle\n",
    "campaign 1\nsettle\ncall bo at 3 put k v\nreconfigure 1 to 1 2 4\ncall cy at 1 get k\nsettle\n\
     run 260ms\n",
    "disable adopt-votes\ncampaign 1\nsettle\npropose 1 x\ndeliver accept to 2\ndrop all\n\
     campaign 3\nisolate 1\nsettle\npropose 3 y\nsettle\nsay Two values\n",
];

/// `N` and `M` stand for machines.
const ACTIONS: [&str; 31] = [
    "campaign N",
    "propose N \"two # words\"",
    "propose N stop",
    "reconfigure N to M 6",
    "reconfigure N to 1 2 3 learners 7 mode rotating metadata \"a b\"",
    "handover N",
    "handover N from M",
    "call ann at N add n 2",
    "call 客 at N put k nothing",
    "call bo at N get k",
    "deliver all",
    "deliver all to N",
    "drop all from N",
    "release all",
    "block from N to M",
    "partition N | 6",
    "isolate N",
    "heal",
    "crash N",
    "crash N before sync",
    "crash N before send in handover",
    "restart N",
    "wipe N",
    "trim N",
    "tick N 12",
    "settle",
    "settle",
    "run 0ms",
    "run 7ms",
    "run 430ms",
    "chaos 300ms",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Click {
    Forward,
    Back,
    Seek,
    Act,
    ActOnEnvelope,
    RunTowards,
    Expect,
    Undo,
    Redo,
    Switch,
    Rename,
    Delete,
    Rewrite,
}

pub struct Clicker(pub Random);

impl Clicker {
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.0.below(items.len())].clone()
    }

    /// An action that makes no sense is clicked too, and must change nothing.
    pub fn click(&mut self, session: &mut Session) -> Click {
        let usual = [Click::Forward, Click::Seek, Click::Act, Click::Act, Click::ActOnEnvelope];
        let among = if self.0.one_in(2) { &usual } else { Click::VARIANTS };
        let click = self.pick(among);
        let branch = self.0.below(session.branches().len());
        let step = self.0.between(0, session.history().steps() + 20);
        match click {
            Click::Forward => session.step_forward(self.pick(&[0, 30, 2000])).unwrap(),
            Click::Back => session.step_back(self.0.one_in(2)),
            Click::Seek => session.seek(step),
            Click::Act => _ = session.act(|world| Some(self.action(world))),
            Click::ActOnEnvelope => session.act(|world| self.action_on_envelope(world)).unwrap(),
            Click::RunTowards => _ = session.run_towards(&self.goal(), step % 90).unwrap(),
            Click::Expect => assert!(session.expect_this_state().unwrap() > 0),
            Click::Undo => session.undo(),
            Click::Redo => session.redo(),
            Click::Switch => session.switch_to(branch, step),
            Click::Rename => session.rename(branch, self.pick(&["", " idea ", "другая"])),
            Click::Delete => session.delete(branch),
            Click::Rewrite => {
                let own = session.history().text();
                let text = if self.0.one_in(2) { &own } else { self.pick(&TEXTS) };
                session.rewrite(History::of(text).unwrap());
            }
        }
        click
    }

    fn action(&mut self, world: &World) -> Action {
        let ids: Vec<_> = world.machines().map(|machine| machine.id.0.to_string()).collect();
        let others: Vec<_> = ids.into_iter().filter(|id| id != "6").collect();
        let (one, other) = (self.pick(&others), self.pick(&others));
        parse_action(&self.pick(&ACTIONS).replace('N', &one).replace('M', &other)).unwrap()
    }

    fn action_on_envelope(&mut self, world: &World) -> Option<Action> {
        let envelope = self.0.pick(world.network().envelopes())?;
        let selector = world.network().selector_for(envelope);
        let name = self.pick(&[None, Some("late"), Some("accept")]).map(Rc::from);
        let hold = Intervention::Hold { name, until_handover: self.0.one_in(3) };
        let interventions =
            [Intervention::Drop, Intervention::Duplicate, Intervention::Delay(75), hold];
        let action = match envelope.hold {
            Some(_) => Action::Intervene(Intervention::Release, selector.clone()),
            None if self.0.one_in(3) => Action::Deliver(selector.clone()),
            None => Action::Intervene(self.pick(&interventions), selector.clone()),
        };
        assert_eq!(world.network().select(&selector, envelope.hold.is_some()), [envelope.id]);
        Some(action)
    }

    fn goal(&mut self) -> Goal {
        let pattern = Pattern { kind: Some(self.pick(Kind::VARIANTS)), ..Pattern::default() };
        let moment = self.pick(Moment::VARIANTS);
        self.pick(&[Goal::Moment(moment), Goal::SlotChosen(2), Goal::Envelope(pattern)])
    }
}
