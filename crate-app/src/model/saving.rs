//! The model as work that can be stored or linked to. A trace is no part of that.

use stopsign_scenario::with_recording;
use stopsign_world::guest::Guest;

use super::code::Code;
use super::layout::panel_for;
use super::playback::Playing;
use super::state::Model;
use crate::session::{SavedBranch, SavedSession};
use crate::viewpoint::Viewpoint;
use crate::work::Work;

/// All that is needed to come back to the session.
pub fn whole_work(model: &Model) -> Work {
    let mut work = work_with(model, model.session().saved());
    // The code can answer again, and a recording can be larger than a browser will keep.
    if model.live_node().is_some() {
        for SavedBranch { scenario, .. } in &mut work.session.branches {
            *scenario = with_recording(scenario, &Guest::recorded());
        }
    }
    // The step that a tour has got to is not one that the reader chose.
    if model.playback().playing() == Some(Playing::Tour) {
        work.session.step = 0;
    }
    work
}

/// What is on show, for a link: the current branch with its draft, the compared branch, and the lesson.
pub fn shared_work(model: &Model) -> Work {
    let (session, compared) = (model.session(), model.compared().map(|other| other.branch));
    let current = session.current_branch();
    let is_shown = |index| {
        index == current || Some(index) == compared || (index == 0 && model.study.is_some())
    };
    let new_index = |old| (0..old).filter(|&index| is_shown(index)).count();
    let saved = |index: usize| {
        let branch = SavedBranch::from(&session.branches()[index]);
        let scenario = session.branches()[index].history.shortest_text();
        SavedBranch { scenario, draft: branch.draft.filter(|_| index == current), ..branch }
    };
    let mut branches: Vec<_> =
        (0..session.branches().len()).filter(|&index| is_shown(index)).map(saved).collect();
    // A branch's name and origin only tell it from others.
    if let [only] = &mut branches[..] {
        *only = SavedBranch { draft: only.draft.take(), ..SavedBranch::main(&only.scenario) };
    }
    let mut work = work_with(
        model,
        SavedSession { branches, current: new_index(current), step: session.step() },
    );
    if let Some(other) = &mut work.viewpoint.compared {
        other.branch = new_index(other.branch);
    }
    work
}

fn work_with(model: &Model, mut session: SavedSession) -> Work {
    if model.trace().is_none() {
        session.step = model.timeline_step();
    }
    let (layout, usual_panel) = (model.layout(), panel_for(model.selection()));
    let viewpoint = Viewpoint {
        view: layout.view(),
        panel: Some(layout.panel()).filter(|&panel| panel != usual_panel),
        is_exploring: layout.is_exploring(),
        filter: layout.filter().clone(),
        compared: model.compared(),
        asked_at: model.focus().asked_at(),
        lit: model.focus().lit().clone(),
    };
    Work {
        session,
        viewpoint,
        selection: model.selection().map(|selection| selection.to_string()),
        is_modified: model.is_modified(),
        lesson: model.study.as_ref().map(|study| study.bookmark().clone()),
        from_link: model.source.link.clone().filter(|_| !model.is_modified()),
        code: model.code.as_ref().map(Code::saved),
    }
}
