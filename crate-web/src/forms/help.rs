//! How to read the pictures, and the keys.

use stopsign_words::lesson::GLOSSARY;
use yew::prelude::*;

use crate::browser::keys::shortcuts;

const READING: [(&str, &str); 8] = [
    (
        "Pick",
        "a node, an envelope or a link to act on it. With the keyboard, Tab to the picture and use ↑ and ↓.",
    ),
    (
        "Colour",
        "is the configuration, on nodes, envelopes and slots. Red is for stop signs, refusals and violations.",
    ),
    (
        "The ring",
        "round a node is its election timer; under rotating ownership, its wait before revoking.",
    ),
    ("An octagon", "is a stop sign: hollow while pending, filled once decided."),
    ("A ballot", "reads round.node, so 2.1 outbids 1.3."),
    ("Voted", "is one machine’s vote. Its cell is dashed."),
    (
        "Chosen",
        "means that a write quorum has voted, whether or not anyone knows. Its cell is outlined.",
    ),
    (
        "Applied",
        "means run, in slot order, and its cell is filled. What is chosen above a stop sign is abandoned instead, and hatched.",
    ),
];

pub fn help() -> Html {
    let reading = |(term, meaning): (&'static str, &'static str)| html! { <li><strong>{term}</strong>{" "}{meaning}</li> };
    let key =
        |(_, key, does, _)| html! { <tr><th scope="row"><kbd>{key}</kbd></th><td>{does}</td></tr> };
    html! {
        <>
            <table aria-label="Keys"><tbody>{ for shortcuts().map(key) }</tbody></table>
            <ul class="reading">{ for READING.map(reading) }</ul>
            <details>
                <summary>{"Glossary"}</summary>
                <ul class="reading">{ for GLOSSARY.terms().map(|term| reading((term.name, term.definition))) }</ul>
            </details>
        </>
    }
}
