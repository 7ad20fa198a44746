//! Finding the `stopsign` blocks of a chapter.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

pub struct Fence {
    /// From the opening fence to the closing one, without the line break after it.
    pub bytes: Range<usize>,
    /// Of the opening fence, from 1.
    pub line: usize,
    /// The info string after `stopsign`.
    pub options: String,
    /// Without the indents and marks of the lists and quotes around it.
    pub text: String,
}

pub fn fences(markdown: &str) -> Vec<Fence> {
    // The extensions of mdBook that can hold a block.
    let extensions = Options::ENABLE_FOOTNOTES | Options::ENABLE_DEFINITION_LIST;
    let mut events = Parser::new_ext(markdown, extensions).into_offset_iter();
    let mut fences = Vec::new();
    while let Some((event, bytes)) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
        let (language, options) = info.split_once([' ', '\t', ',']).unwrap_or((&info, ""));
        if language != "stopsign" {
            continue;
        }
        let lines = events.by_ref().map_while(|(event, _)| match event {
            Event::Text(text) => Some(text.into_string()),
            _ => None,
        });
        let length = markdown[bytes.clone()].trim_end_matches(['\r', '\n']).len();
        fences.push(Fence {
            bytes: bytes.start..bytes.start + length,
            line: markdown[..bytes.start].matches('\n').count() + 1,
            options: options.into(),
            text: lines.collect(),
        });
    }
    fences
}
