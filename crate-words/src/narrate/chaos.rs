//! What a `chaos` may do.

use stopsign_world::action::{ChaosKind, ChaosMix};
use stopsign_world::text::listed;
use strum::VariantArray;

fn deed(kind: ChaosKind) -> &'static str {
    match kind {
        ChaosKind::Drop => "drop envelopes",
        ChaosKind::Duplicate => "send copies",
        ChaosKind::Delay => "delay envelopes",
        ChaosKind::Block => "cut links",
        ChaosKind::Partition => "split the network",
        ChaosKind::Crash => "crash nodes",
        ChaosKind::Pause => "pause nodes",
        ChaosKind::Trim => "trim logs",
        ChaosKind::Campaign => "start elections",
        ChaosKind::Reconfigure => "change the members",
        ChaosKind::Call => "make calls",
    }
}

/// `Chaos may drop envelopes and make calls.`
pub fn describe_chaos(ChaosMix { with, without }: ChaosMix) -> String {
    let may_come = |&&kind: &&ChaosKind| {
        let is_usual = kind == ChaosKind::Call || (with.is_empty() && kind != ChaosKind::Pause);
        (is_usual || with.contains(kind)) && !without.contains(kind)
    };
    match listed(ChaosKind::VARIANTS.iter().filter(may_come).map(|&kind| deed(kind))) {
        none if none.is_empty() => "Chaos only lets time pass.".into(),
        deeds => format!("Chaos may {deeds}."),
    }
}
