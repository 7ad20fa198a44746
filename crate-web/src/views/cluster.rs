//! The picture of the cluster.

use std::rc::Rc;

use stopsign_pictures::picture::{ClusterScene, Floor, Motion, Positions, Size, draw_cluster_on};
use stopsign_pictures::shape::Shape;
use stopsign_world::time::Step;
use yew::prelude::*;

use super::{Page, widgets};
use crate::browser::measure::{prefers_stillness, use_size};
use crate::browser::tools::opening_layout;

const LONGEST_MOTION_MILLIS: f64 = 800.0;
/// Quicker than this, motion is only flicker.
const SHORTEST_MOTION_MILLIS: f64 = 80.0;

#[derive(Default)]
struct Drawn {
    step: Step,
    scene: ClusterScene,
    /// With the generation of the work that it was made for.
    floor: Option<(u32, Floor)>,
    shape: Option<Rc<Shape>>,
    positions: Rc<Positions>,
}

/// Draws what lies over the picture, given where things are in it.
pub type Overlay = fn(&Page, &Rc<Positions>) -> Html;

#[derive(Properties)]
pub struct ClusterProps {
    pub page: Page,
    #[prop_or_default]
    pub overlay: Option<Overlay>,
}

impl PartialEq for ClusterProps {
    fn eq(&self, other: &Self) -> bool {
        self.page == other.page
    }
}

#[function_component]
pub fn Cluster(ClusterProps { page, overlay }: &ClusterProps) -> Html {
    let (model, frame) = (&page.model, use_node_ref());
    let size = use_size(&frame);
    let drawn = use_mut_ref(Drawn::default);
    let mut drawn = drawn.borrow_mut();
    let (step, scene) = (model.step(), model.cluster_scene());
    let generation = model.version().generation;
    let kept = drawn.floor.filter(|(made_for, floor)| {
        *made_for == generation && size.is_some_and(|size| floor.suits(&scene, size))
    });
    if let Some(size) = size.filter(|_| kept.is_none() || scene != drawn.scene) {
        let floor = kept.map_or_else(|| floor_for(&scene, size, generation), |(_, floor)| floor);
        let millis = LONGEST_MOTION_MILLIS.min(if model.playback().is_playing() {
            model.step_millis() * 0.9
        } else {
            f64::MAX
        });
        let moves = model.playback().has_moved_on()
            && step != drawn.step
            && millis >= SHORTEST_MOTION_MILLIS
            && !prefers_stillness();
        let motion = moves.then_some(Motion { from: &drawn.positions, millis: millis as u32 });
        let (shape, positions) = draw_cluster_on(&floor, &scene, motion);
        let (floor, shape) = (Some((generation, floor)), Some(Rc::new(shape)));
        *drawn = Drawn { step, scene, floor, shape, positions: positions.into() };
    }
    drawn.step = step;
    html! {
        <>
            <div class="frame" ref={frame}>{ widgets::picture(page, drawn.shape.clone()) }</div>
            if let Some(overlay) = overlay { { overlay(page, &drawn.positions) } }
        </>
    }
}

/// The opening story keeps the layout of the picture that stood there before the wasm came.
fn floor_for(scene: &ClusterScene, pixels: Size, generation: u32) -> Floor {
    match opening_layout(pixels).filter(|_| generation == 0) {
        Some(size) => Floor::laid_out_for(size, scene, pixels),
        None => Floor::new(scene, pixels),
    }
}
