use stopsign_costs::{Axis, Plot, TimelineMark};
use stopsign_scenario::history::History;

use crate::led;

fn plot(history: &History, width: f32) -> Plot {
    Plot::of(Axis::new(history, history.steps(), width))
}

/// Two seconds, with one write that takes 1 s in the middle.
fn with_an_outage() -> History {
    let load = "call a at 1 put k 1\nrun 40ms\n".repeat(10);
    led(&format!("{load}call b at 2 put k 2\ndelay forward by 960ms\nrun 1100ms\n{load}"))
}

#[test]
fn an_outage_is_about_as_wide_as_it_was_long() {
    let plot = plot(&with_an_outage(), 1000.0);
    let [band] = &plot.bands[..] else { panic!("{:?}", plot.bands) };
    assert!((470.0..=510.0).contains(&(band.right - band.left)), "{band:?}");
    assert_eq!(band.label, Some((band.left, "1s without a write".into())));
    assert_eq!(plot.grid.iter().map(|line| line.0).collect::<Vec<_>>(), [10, 100, 1000]);
    assert_eq!(
        (plot.dots.len(), plot.dots.iter().filter(|dot| dot.height == 1.0).count()),
        (21, 1)
    );
    assert!(
        plot.description()
            .ends_with("20ms to 1s. The longest times without a write: 1s from 0.500 s.")
    );
}

#[test]
fn every_step_is_found_where_it_is_drawn_even_beside_a_longer_branch() {
    let history = with_an_outage();
    for last in [history.steps(), 2 * history.steps()] {
        let axis = Axis::new(&history, last, 1000.0);
        assert!((0..=last).all(|step| axis.step_at(axis.x_of(step)) == step));
        assert_eq!((axis.step_at(-9.0), axis.step_at(1009.0), axis.x_of(last)), (0, last, 1000.0));
    }
}

#[test]
fn a_crowded_run_keeps_its_longest_outage_and_its_labels_apart() {
    let history = History::of("nodes 1 2 3 4 5\nchaos 120s").unwrap();
    for width in [250.0, 600.0, 1400.0] {
        let plot = plot(&history, width);
        let longest = plot.bands.iter().find(|band| Some(band.gap) == plot.service.longest_gap);
        assert!(longest.unwrap().label.is_some());
        let mut labels = Vec::from_iter(plot.bands.iter().filter_map(|band| band.label.as_ref()));
        labels.sort_by(|one, other| one.0.total_cmp(&other.0));
        let end = |(start, text): &(f32, String)| start + 7.0 * text.len() as f32;
        assert!(labels.windows(2).all(|pair| end(pair[0]) <= pair[1].0), "{labels:?}");
        assert!(labels.iter().all(|label| label.0 >= 0.0 && end(label) <= width));
        assert!(plot.dots.iter().any(|dot| dot.epoch_index.is_none()));
    }
}

#[test]
fn an_outage_is_labelled_with_its_cause() {
    let load = "campaign 1\nsettle\nclients at 3 every 50ms\nrun 1s";
    let runs = [
        (format!("{load}\ncrash 1\nrun 2s"), "leader lost: "),
        (format!("{load}\npause 1\nrun 2s"), "leader lost: "),
        (format!("{load}\nisolate 1\nrun 2s"), "leader lost: "),
        (format!("{load}\ncrash 1\nrestart 1\nrun 2s"), "leader lost: "),
        (format!("{load}\ncrash 1\nrun 100ms\ncampaign 2\nrun 1s"), "leader lost: "),
        (format!("{load}\ncrash 1\ncrash 2\nrun 2s"), "no quorum: at least "),
        (format!("{load}\nreconfigure 1 to 2 3 4\nrun 1s"), "handover: "),
        (format!("format 1\n{load}\nreconfigure 1 to 2 3 4\nrun 2s"), "handover: "),
        (format!("{load}\nreconfigure 1 to 3 4 5\ncrash 4\ncrash 5\nrun 2s"), "no quorum: "),
        ("clients at 3 every 50ms\nrun 2s".into(), "no leader yet: "),
        ("mode rotating\nclients at 3 every 50ms\nrun 1s\ncrash 1\nrun 1s".into(), "owner lost: "),
        // The cluster could serve, so it gets no blame.
        (format!("{load}\nisolate 3\nrun 2s"), "at least "),
        (format!("{load}\nloss 1%\nblock forward\nrun 2s"), "at least "),
    ];
    for (text, beginning) in runs {
        let plot = plot(&History::of(&text).unwrap().passed().unwrap(), 1000.0);
        let (_, label) = plot.bands[0].label.as_ref().unwrap();
        assert!(
            label.starts_with(beginning) && label.contains(&plot.bands[0].gap.length()),
            "{label}\n{text}"
        );
    }
}

#[test]
fn marks_say_who_crashed_and_who_leads() {
    let history = led("crash 1\nrun 200ms\ncampaign 3\nsettle");
    let marks = TimelineMark::all_along(Axis::new(&history, history.steps(), 1000.0));
    assert_eq!(
        Vec::from_iter(marks.iter().map(|mark| &*mark.name)),
        ["n1 leads", "n1 crashes", "n3 leads"]
    );
}

#[test]
fn the_labels_of_marks_stay_apart_and_by_the_track() {
    let history = History::of("nodes 1 2 3 4 5\ncrash 1\nchaos 30s\ncrash 5").unwrap();
    for width in [230.0, 600.0, 2400.0] {
        let axis = Axis::new(&history, history.steps(), width);
        let mut labels = Vec::from_iter(TimelineMark::all_along(axis).iter().filter_map(|mark| {
            let (middle, reach) =
                (axis.x_of(mark.step) + mark.label_shift?, 3.6 * mark.name.len() as f32);
            Some((middle - reach, middle + reach))
        }));
        labels.sort_by(|one, other| one.0.total_cmp(&other.0));
        assert!(
            labels.len() >= 2 && labels.windows(2).all(|pair| pair[0].1 < pair[1].0),
            "{labels:?}"
        );
        assert!(labels[0].0 >= -12.0 && labels[labels.len() - 1].1 <= width + 12.0, "{labels:?}");
    }
}

#[test]
fn a_narrow_plot_names_both_causes_before_it_says_more_of_one() {
    let text = "campaign 1\nsettle\nclients at 3 every 50ms\nrun 500ms\nreconfigure 1 to 1 2 3\nrun 1s\ncrash 1\nrun 2s";
    let plot = plot(&History::of(text).unwrap(), 440.0);
    let causes =
        plot.bands.iter().map(|band| band.label.as_ref().unwrap().1.split(':').next().unwrap());
    assert_eq!(Vec::from_iter(causes), ["leader lost", "handover"]);
}
