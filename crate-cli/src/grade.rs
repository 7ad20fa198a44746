//! `stopsign grade`.

use serde_json::json;
use stopsign_app::work::Work;
use stopsign_scenario::homework::{Homework, Marks};
use stopsign_world::text::counted;
use stopsign_world::time::Step;

use crate::assign::read_homework;
use crate::console::Console;
use crate::link::Page;
use crate::source::Source;

const COLUMNS: [&str; 7] =
    ["file", "passed", "reason", "right_answers", "questions", "answers", "link"];

/// Judge hand-ins by the lecturer's file
#[derive(clap::Args)]
pub struct Arguments {
    /// The lesson that was assigned, with its marked answers
    homework: Source,
    /// Each is the students' copy with statements after it, a file that holds a link, or a link
    #[arg(value_name = "HANDIN", required = true)]
    hand_ins: Vec<Source>,
    /// Print comma-separated values for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print one JSON object for each hand-in
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: Page,
}

struct Row {
    file: String,
    marks: Marks,
    questions: usize,
    /// `None` if there was no text to show.
    link: Option<String>,
}

pub fn run(arguments: &Arguments, console: &mut Console) {
    let Some(homework) = read_homework(&arguments.homework, console) else { return };
    if !homework.has_challenge() && homework.marked_questions() == 0 {
        return console.refuse(format_args!(
            "{}: This has no challenge and no marked answer to judge by. Name the lecturer's file, and not the students' copy.",
            arguments.homework
        ));
    }
    if arguments.csv {
        console.say(csv_line(COLUMNS));
    }
    let (mut table, count) = (Vec::new(), arguments.hand_ins.len());
    for (index, hand_in) in arguments.hand_ins.iter().enumerate() {
        console.progress(|| format!("hand-in {} of {count}: {hand_in}", index + 1));
        let row = Row::of(hand_in, &homework, &arguments.page);
        match (arguments.json, arguments.csv) {
            (true, _) => row.print(row.as_json(), console),
            (_, true) => row.print(row.as_csv(), console),
            _ => table.push(row),
        }
    }
    if !table.is_empty() {
        print_table(&table, console);
    }
}

impl Row {
    fn of(hand_in: &Source, homework: &Homework, page: &Page) -> Self {
        let file = hand_in.to_string();
        let mut marks = match hand_in.read_hand_in() {
            Ok(text) => homework.grade(&text),
            Err(why) => {
                let why = why.strip_prefix(&format!("{file}: ")).unwrap_or(&why);
                homework.unread(format!("cannot be read: {why}"), String::new())
            }
        };
        let replay = std::mem::take(&mut marks.replay);
        // The page opens a run that has fewer steps at its last.
        let link =
            (!replay.is_empty()).then(|| page.link_to(&Work::of_scenario(&replay, Step::MAX)));
        Self { file, marks, questions: homework.marked_questions(), link }
    }

    fn print(&self, line: String, console: &mut Console) {
        if self.marks.passed { console.say(line) } else { console.fail(line) }
    }

    /// The options that were picked, from 1.
    fn answers(&self) -> impl Iterator<Item = Option<usize>> {
        self.marks.picks.iter().map(|pick| pick.map(|option| option + 1))
    }

    fn as_json(&self) -> String {
        json!({
            "file": self.file,
            "passed": self.marks.passed,
            "reason": self.marks.reason,
            "rightAnswers": self.marks.right_answers,
            "questions": self.questions,
            "answers": Vec::from_iter(self.answers()),
            "link": self.link,
        })
        .to_string()
    }

    fn as_csv(&self) -> String {
        let answer = |(question, option): (usize, Option<usize>)| {
            Some(format!("Q{}={}", question + 1, option?))
        };
        let answers = Vec::from_iter(self.answers().enumerate().filter_map(answer)).join(" ");
        csv_line([
            as_text(&self.file),
            self.marks.passed.to_string(),
            as_text(&self.marks.reason),
            self.marks.right_answers.to_string(),
            self.questions.to_string(),
            answers,
            as_text(self.link.as_deref().unwrap_or_default()),
        ])
    }
}

/// An apostrophe keeps a spreadsheet from taking a cell for a formula, a number or a date.
fn as_text(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_figure =
        !cell.is_empty() && cell.chars().all(|letter| "0123456789eE+-.,:/% ".contains(letter));
    if is_formula || is_figure { format!("'{cell}") } else { cell.into() }
}

fn csv_line(cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells).expect("writing to memory cannot fail");
    let line = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8_lossy(&line).trim_end_matches('\n').into()
}

/// Links are too long for a column, so they follow the table.
fn print_table(rows: &[Row], console: &mut Console) {
    let width = rows.iter().map(|row| row.file.chars().count()).fold("Hand-in".len(), usize::max);
    let asks = rows.iter().any(|row| row.questions > 0);
    let line = |file: &str, result: &str, answers: &str, reason: &str| match asks {
        true => format!("{file:width$}  {result:6}  {answers:8}  {reason}"),
        false => format!("{file:width$}  {result:6}  {reason}"),
    };
    console.say(line("Hand-in", "Result", "Answers", "Reason"));
    for row @ Row { file, marks, questions, .. } in rows {
        let answers = format!("{} of {questions}", marks.right_answers);
        let result = if marks.passed { "passed" } else { "FAILED" };
        row.print(line(file, result, &answers, &marks.reason), console);
    }
    console.say("\nReplays");
    for Row { file, link, .. } in rows {
        link.iter().for_each(|link| console.say(format_args!("{file:width$}  {link}")));
    }
    let passed = rows.iter().filter(|row| row.marks.passed).count();
    console.say(format_args!("\n{passed} of {} passed.", counted(rows.len(), "hand-in")));
}
