//! Why a machine has its role, its ballot and its promise.

use stopsign_core::{Ballot, NodeId, Reaction, Role, Seal};
use stopsign_world::envelope::Kind;
use stopsign_world::event::{Cause, Record, Source};
use stopsign_world::history::{Mark, Summary};
use stopsign_world::host::{Machine, Node, Standing};
use stopsign_world::text::{counted, listed};
use stopsign_world::time::Step;

use super::inquiry::Past;
use super::{Explanation, Inquiry, Reason, answer, remark};
use crate::narrate::strong;

impl Inquiry<'_> {
    pub(super) fn about_machine(&self, id: NodeId) -> Vec<Explanation> {
        let Some(machine) = self.world.machine(id) else { return Vec::new() };
        let node = match (machine.standing(), machine.node()) {
            (Standing::Down, _) => return vec![self.why_down(machine)],
            (Standing::Removed, _) => {
                return vec![self.why_safe_or_not(machine), self.why_in_configuration(machine)];
            }
            (_, None) => {
                return vec![answer(format!("Why has {id} not joined?"), self.not_joined(id))];
            }
            (_, Some(node)) => node,
        };
        let mut all = Vec::new();
        let is_sealed = machine.seal() != Seal::Open;
        all.extend(is_sealed.then(|| self.why_sealed(machine)));
        let own = machine.state().and_then(|it| self.world.observer().log.epoch(it.configuration));
        if is_sealed || own.is_some_and(|it| it.stop.is_some()) {
            all.push(answer(
                format!("Why has {id} not handed over?"),
                self.not_handed_over(machine),
            ));
        }
        all.push(self.why_role(node));
        all.push(self.why_in_configuration(machine));
        all
    }

    pub(super) fn why_down(&self, machine: &Machine) -> Explanation {
        let mut reasons = Vec::from_iter(self.downfall(machine.id));
        reasons.push(remark(match &machine.disk.checkpoint {
            Some(it) => format!(
                "A restart would find a checkpoint of C{} at slot {} and a journal of {}.",
                it.configuration.id,
                it.applied,
                counted(machine.disk.journal.len(), "record")
            ),
            None => "Its disk holds no checkpoint.".into(),
        }));
        answer(format!("Why is {} down?", machine.id), reasons)
    }

    pub(super) fn why_role(&self, node: &Node) -> Explanation {
        let (id, ballot, own) = (node.id(), node.ballot(), node.configuration());
        let voters = node.membership().ids();
        match node.role() {
            _ if !node.is_voter() => answer(
                format!("Why is {id} a learner?"),
                vec![
                    remark(format!(
                        "{own} names {id} as a learner, and {} to vote.",
                        listed(voters)
                    )),
                    remark("A learner is told the decisions, and counts in no quorum."),
                ],
            ),
            Role::Leader => {
                answer(format!("Why does {id} lead with ballot {ballot}?"), self.election(node))
            }
            Role::Preparing => {
                answer(format!("Why is {id} still in phase one?"), self.candidacy(node))
            }
            Role::Follower if node.options().rotating_ownership => answer(
                format!("Why does {id} need no leader?"),
                vec![
                    remark(format!("In {own}, the slots are owned in turn by {}.", listed(voters))),
                    remark(
                        "In its own slots an owner proposes with round 0, which needs no phase one.",
                    ),
                ],
            ),
            Role::Follower => answer(format!("Why is {id} a follower?"), self.following(node)),
        }
    }

    /// What set off the last phase one of `id` up to step `until`.
    pub(super) fn campaign(&self, id: NodeId, until: Step) -> Option<Reason> {
        let then = self.at(self.last_marked(id, 0..=until, Mark::Campaigned)?)?;
        let promised = then.event().records().find_map(promised_in);
        let node = then.machine(id)?.node();
        let ballot = node.map(Node::ballot).or(promised)?;
        let cause = match (&then.event().cause, then.event().reaction) {
            (_, Reaction::BeganRevoking) => {
                format!("{id} had waited too long for slot {}", node?.prefix() + 1)
            }
            (Cause::Campaign, _) => format!("{id} was told to campaign"),
            (Cause::StuckLeader, _) => format!("{id} led, but its log stood still"),
            _ => format!("{id}’s election timer ran out"),
        };
        Some(
            self.line(
                then.steps(),
                format!("{cause}, so it began phase one with ballot {ballot}."),
            ),
        )
    }

    /// Those whose promises `node` has taken note of in its latest phase one, with the steps.
    fn promisers(&self, node: &Node, until: Step) -> (Vec<NodeId>, Vec<Step>) {
        let id = node.id();
        let began = self.last_marked(id, 0..=until, Mark::Campaigned).unwrap_or(until);
        let (mut promisers, mut steps) = (vec![id], Vec::new());
        let closes = |it: &Summary| it.carries(Kind::PromiseRange);
        for then in self.steps_on(Some(id), began..=until, &closes).map_while(|it| self.at(it)) {
            let event = then.event();
            let heeded = event.refusal.is_none() && event.reaction != Reaction::IgnoredStale;
            if let Some(it) = event.envelope().filter(|it| heeded && !promisers.contains(&it.from))
            {
                promisers.push(it.from);
                steps.push(event.step);
            }
        }
        promisers.sort_unstable();
        (promisers, steps)
    }

    fn quorum_words(node: &Node) -> String {
        format!(
            "a read quorum is {} of {}",
            node.membership().quorums().read,
            node.membership().ids().len()
        )
    }

    fn election(&self, node: &Node) -> Vec<Reason> {
        let id = node.id();
        let Some(won) = self.last_marked(id, self.so_far(), Mark::Elected) else {
            return Vec::new();
        };
        let mut reasons = Vec::from_iter(self.campaign(id, won));
        let (promisers, lit) = self.promisers(node, won);
        let text = format!(
            "{} promised to refuse lower ballots; {}.",
            listed(promisers),
            Self::quorum_words(node)
        );
        reasons.extend(self.is_thorough().then(|| self.line(won, text).lighting(lit)));
        let recovered = self.at(won).map_or(Vec::new(), |then| {
            let votes = then.event().records().filter_map(|record| match record {
                Record::Vote { ballot, slot, value } if ballot == node.ballot() => {
                    Some((slot, value))
                }
                _ => None,
            });
            votes.collect()
        });
        reasons.extend(
            match recovered[..] {
                [] => None,
                [(slot, entry)] => Some(format!(
                    "It had to settle slot {slot} first, and proposed {} there.",
                    self.name(entry)
                )),
                [(first, _), .., (last, _)] => {
                    Some(format!("It had to settle the open slots from {first} to {last} first."))
                }
            }
            .map(|text| self.line(won, text)),
        );
        let peers = self
            .world
            .machines()
            .filter_map(Machine::node)
            .filter(|it| it.configuration() == node.configuration());
        let rival = peers
            .filter(|it| it.role() == Role::Leader && it.ballot() > node.ballot())
            .max_by_key(|it| it.ballot());
        reasons.extend(rival.map(|it| {
            let text = format!(
                "{} leads too, with the higher ballot {}, but {id} has not stepped down yet.",
                it.id(),
                it.ballot()
            );
            self.line(self.last_marked(it.id(), self.so_far(), Mark::Elected), text)
        }));
        reasons
    }

    fn candidacy(&self, node: &Node) -> Vec<Reason> {
        let id = node.id();
        let mut reasons = Vec::from_iter(self.campaign(id, self.now()));
        let began = reasons.first().and_then(|it| it.step).unwrap_or(self.now());
        let (promisers, lit) = self.promisers(node, self.now());
        let counted = match promisers.len() {
            1 => "only its own promise".into(),
            _ => format!("the promises of {}", listed(&promisers)),
        };
        let text = format!("{id} has {counted}; {}.", Self::quorum_words(node));
        reasons
            .extend(self.is_thorough().then(|| self.line(lit.last().copied(), text).lighting(lit)));
        if promisers.len() >= node.membership().quorums().read.into() {
            reasons.push(remark(
                "It still waits for reports of votes, or for room in its window to settle them.",
            ));
            return reasons;
        }
        let silent = node.membership().ids().iter().filter(|it| !promisers.contains(it));
        let asked = silent.filter_map(|&to| {
            self.last_sent(Kind::Prepare, (Some(id), to), None, began..=self.now())
        });
        let awaited: Vec<_> =
            asked.map(|it| self.answer_to(&it, Kind::PromiseRange).unwrap_or(it)).collect();
        reasons.extend(self.fates(&awaited));
        reasons
    }

    /// When and why it made the promise `ballot`, for all slots or for one.
    pub(super) fn promise(&self, id: NodeId, ballot: Ballot) -> Option<Reason> {
        let makes = |then: &Past| then.event().records().any(|it| promised_in(it) == Some(ballot));
        let steps = self.lifetime(self.world.machine(id)?.state()?.configuration);
        let then = self.latest_marked(Some(id), steps, Mark::Promised.anywhere(), &makes)?;
        let occasion = match then.event().envelope() {
            Some(it) => format!(" on {}’s {}", it.from, strong(it.kind())),
            None if ballot.node() == id => " when it began phase one itself".into(),
            None => String::new(),
        };
        Some(self.line(then.steps(), format!("{id} promised ballot {ballot}{occasion}.")))
    }

    fn following(&self, node: &Node) -> Vec<Reason> {
        let (id, own) = (node.id(), node.configuration());
        let began = self.last_marked(id, self.so_far(), Mark::Campaigned);
        let outbid = began.and_then(|began| self.last_marked(id, began..=self.now(), Mark::Outbid));
        let mut reasons = Vec::new();
        if node.ballot() == Ballot::NONE {
            let start =
                self.latest_marked(Some(id), self.so_far(), Mark::Loaded.anywhere(), &|then| {
                    then.event()
                        .loaded()
                        .is_some_and(|(_, it)| !matches!(it, Source::CaughtUp { .. }))
                });
            let how = match start.as_ref().map(|it| &it.event().cause) {
                Some(Cause::Restart) => "restarted".into(),
                _ => format!("started in {own}"),
            };
            let text = format!("{id} {how} as a follower, and has not campaigned since.");
            reasons.push(self.line(start.map(|it| it.steps()), text));
        } else {
            let text =
                format!("{id} gave up its ballot {} on hearing of a higher one.", node.ballot());
            reasons.push(self.line(outbid, text));
        }
        reasons.extend(match node.promised() {
            Ballot::NONE => Some(remark(format!("It has promised no ballot in {own}."))),
            promised => self.promise(id, promised),
        });
        reasons.push(remark(match node.leader_hint().filter(|&it| it != id) {
            Some(leader) => format!("It takes {leader} for the leader, and campaigns only if its election timer runs out."),
            None => "It knows of no leader, and campaigns when its election timer runs out.".into(),
        }));
        reasons
    }
}

fn promised_in(record: Record) -> Option<Ballot> {
    match record {
        Record::Promise { ballot } | Record::PromiseAt { ballot, .. } => Some(ballot),
        _ => None,
    }
}
