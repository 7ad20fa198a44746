//! A guest's program as a child process, which never outlives the command.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Once, Weak};
use std::thread;
use std::time::{Duration, Instant};

use stopsign_world::guest::Program;

const LONGEST_SILENCE: Duration = Duration::from_secs(10);
const MOST_BYTES_IN_AN_ANSWER: u64 = 16 << 20;
/// No more is written before the answers are read, so neither side can block on a full pipe.
const MOST_BYTES_IN_A_BATCH: usize = 4096;
/// A log that grows past this is emptied, and no more than its end is ever read.
const MOST_BYTES_OF_LOG: u64 = 16 << 20;
const BYTES_OF_LOG_READ: u64 = 64 << 10;
const WATCH_EVERY: Duration = Duration::from_millis(50);
/// How long it has to end by itself once its input has.
const TIME_TO_END: Duration = Duration::from_millis(200);

/// For ending them all when the command is interrupted.
static ALL: Mutex<Vec<Weak<Watched>>> = Mutex::new(Vec::new());

pub struct Process {
    words: Vec<String>,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    /// A file and not a pipe: all that was logged before an answer is there when the answer is.
    log: File,
    watched: Arc<Watched>,
}

/// What the thread that watches a process shares with the one that talks to it.
struct Watched {
    child: Mutex<Child>,
    log: File,
    /// Grows with every answer, and is odd while one is awaited.
    pulse: AtomicU64,
    /// Why the watcher has killed it.
    verdict: Mutex<Option<String>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics while it holds a lock")
}

impl Process {
    /// The error is a clause.
    pub fn start(words: &[String]) -> Result<Self, String> {
        Self::spawn(words).map_err(|cause| format!("cannot be started as `{}`: {cause}", words[0]))
    }

    fn spawn(words: &[String]) -> io::Result<Self> {
        let file = tempfile::Builder::new().append(true).tempfile()?;
        let (log, log_writer) = (file.reopen()?, file.into_file());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).env("PYTHONHASHSEED", "0");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log_writer.try_clone()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        end_all_on_interrupt();
        let mut all = locked(&ALL);
        let mut child = command.spawn()?;
        let (input, output) = (child.stdin.take(), child.stdout.take().expect("it is piped"));
        let (pulse, verdict) = Default::default();
        let watched =
            Arc::new(Watched { child: Mutex::new(child), log: log_writer, pulse, verdict });
        all.push(Arc::downgrade(&watched));
        let weak = Arc::downgrade(&watched);
        thread::spawn(move || watch(&weak));
        let output = BufReader::with_capacity(1 << 16, output);
        Ok(Self { words: words.into(), input, output, log, watched })
    }

    fn exchange(&mut self, requests: &[String], answers: &mut Vec<String>) -> Result<(), String> {
        let mut batch = requests.join("\n");
        batch.push('\n');
        // If it has stopped reading, what it has printed says more than the failed write would.
        self.input.as_mut().map(|input| input.write_all(batch.as_bytes()));
        for _ in requests {
            let mut line = Vec::new();
            let read =
                (&mut self.output).take(MOST_BYTES_IN_AN_ANSWER).read_until(b'\n', &mut line);
            match read.map_err(|cause| format!("cannot be read from: {cause}"))? as u64 {
                MOST_BYTES_IN_AN_ANSWER => {
                    return Err(format!(
                        "printed a line of over {} MB",
                        MOST_BYTES_IN_AN_ANSWER >> 20
                    ));
                }
                _ if line.pop() != Some(b'\n') => return Err(self.watched.how_it_ended()),
                _ => answers
                    .push(String::from_utf8(line).or(Err("printed a line that is not UTF-8"))?),
            }
            self.watched.pulse.fetch_add(2, Relaxed);
        }
        Ok(())
    }
}

impl Program for Process {
    fn ask(&mut self, mut requests: &[String], answers: &mut Vec<String>) -> Result<(), String> {
        self.watched.pulse.fetch_add(1, Relaxed);
        while !requests.is_empty() {
            let mut bytes = 0;
            let fit = requests.iter().take_while(|request| {
                bytes += request.len() + 1;
                bytes <= MOST_BYTES_IN_A_BATCH
            });
            let (batch, rest) = requests.split_at(fit.count().max(1));
            self.exchange(batch, answers)?;
            requests = rest;
        }
        self.watched.pulse.fetch_add(1, Relaxed);
        match self.output.buffer() {
            [] => Ok(()),
            _ => Err("printed more than one line for a request. Its log belongs on standard error"
                .into()),
        }
    }

    fn take_log(&mut self) -> String {
        let mut read = || {
            let (position, length) = (self.log.stream_position()?, self.log.metadata()?.len());
            let unread = if position > length { 0 } else { position };
            self.log.seek(SeekFrom::Start(unread.max(length.saturating_sub(BYTES_OF_LOG_READ))))?;
            let mut bytes = Vec::new();
            (&mut self.log).take(BYTES_OF_LOG_READ).read_to_end(&mut bytes).map(|_| bytes)
        };
        String::from_utf8_lossy(&read().unwrap_or_default()).into()
    }

    fn restart(&mut self) -> Result<(), String> {
        Self::start(&self.words).map(|fresh| *self = fresh)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.input = None;
        self.watched.status_within(TIME_TO_END);
        self.watched.kill();
    }
}

impl Watched {
    /// Also whatever it has started.
    fn kill(&self) {
        let mut child = locked(&self.child);
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            kill_process_group(Pid::from_child(&child), Signal::KILL).ok();
        }
        child.kill().and_then(|()| child.wait()).ok();
    }

    fn status_within(&self, time: Duration) -> Option<std::process::ExitStatus> {
        let began = Instant::now();
        loop {
            match locked(&self.child).try_wait() {
                Ok(None) if began.elapsed() < time => {}
                status => return status.ok().flatten(),
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// A clause, for when its output has ended.
    fn how_it_ended(&self) -> String {
        // If an interrupt has killed it, this waits for the exit that follows.
        drop(locked(&ALL));
        let verdict = locked(&self.verdict).take();
        verdict.unwrap_or_else(|| match self.status_within(TIME_TO_END) {
            Some(status) => format!("ended without an answer ({status})"),
            None => "closed its standard output".into(),
        })
    }
}

/// Ends a process that is silent for too long, which ends the wait for its answer.
fn watch(watched: &Weak<Watched>) {
    let (mut pulse, mut since) = (0, Instant::now());
    while let Some(watched) = watched.upgrade() {
        let latest = watched.pulse.load(Relaxed);
        if latest != pulse || latest % 2 == 0 {
            (pulse, since) = (latest, Instant::now());
        } else if since.elapsed() >= LONGEST_SILENCE {
            let seconds = LONGEST_SILENCE.as_secs();
            *locked(&watched.verdict) = Some(format!(
                "gave no answer in {seconds} s. It may be in a loop, or it does not flush each line"
            ));
            return watched.kill();
        } else if watched.status_within(Duration::ZERO).is_some() {
            // Something that it started still holds its output open.
            return watched.kill();
        }
        if watched.log.metadata().is_ok_and(|log| log.len() > MOST_BYTES_OF_LOG) {
            watched.log.set_len(0).ok();
        }
        drop(watched);
        thread::sleep(WATCH_EVERY);
    }
}

/// A process has a group of its own, so the terminal's signals do not reach it.
fn end_all_on_interrupt() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        let end_all = || {
            let all = locked(&ALL);
            all.iter().filter_map(Weak::upgrade).for_each(|watched| watched.kill());
            std::process::exit(130);
        };
        ctrlc::set_handler(end_all).expect("no other handler is set");
    });
}
