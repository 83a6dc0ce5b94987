//! Reads a page or a file from its bytes, and loads nothing.
//!
//! A thread cannot be stopped, so whatever could keep one busy for long, or fill the memory, is read
//! by `gannet parse`: a process of its own, with limits. That also gives its memory back afterwards.

use std::{
    env,
    io::{self, BufRead, Read},
    process::Stdio,
    time::Duration,
};

use gannet_files::{FileError, Parsed, Source};
use gannet_protocol::web::WebError;
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
    sync::Semaphore,
};

use super::off_thread;

/// html5ever takes quadratic time over a tag's attributes, which up to here is a second or two at worst.
const HARMLESS_BYTES: usize = 256 * 1024;
const TIME_LIMIT: Duration = Duration::from_secs(60);

static TURNS: Semaphore = Semaphore::const_new(4);

pub async fn read(source: &Source, bytes: &[u8]) -> Result<Parsed, WebError> {
    if bytes.len() > HARMLESS_BYTES || !source.is_page(bytes) || !source.linked.is_empty() {
        let _turn = TURNS.acquire().await;
        // This fails once an update has replaced the program, and the page is then read here after all.
        if let Ok(parser) = spawn_parser() {
            return match tokio::time::timeout(TIME_LIMIT, hand_to(parser, source, bytes)).await {
                Ok(Ok(answer)) => answer,
                Ok(Err(_)) => Err(unreadable("it is damaged, or needs too much memory. Try a smaller file")),
                Err(_) => Err(unreadable("it took more than a minute to read. Try a smaller file")),
            };
        }
    }
    let (source, bytes) = (source.clone(), bytes.to_vec());
    off_thread(move || parse(&source, &bytes)).await
}

/// The body of `gannet parse`, whose input is a source as a line of JSON, and then the bytes.
pub fn serve() -> io::Result<()> {
    #[cfg(unix)]
    limit_this_process();
    let (mut input, mut source, mut bytes) = (io::stdin().lock(), String::new(), Vec::new());
    input.read_line(&mut source).and_then(|_| input.read_to_end(&mut bytes))?;
    let answer = parse(&serde_json::from_str(&source)?, &bytes);
    Ok(serde_json::to_writer(io::BufWriter::new(io::stdout()), &answer)?)
}

fn parse(source: &Source, bytes: &[u8]) -> Result<Parsed, WebError> {
    source.read(bytes).map_err(|error| if error == FileError::Locked { WebError::Locked } else { unreadable(error) })
}

async fn hand_to(mut parser: Child, source: &Source, bytes: &[u8]) -> io::Result<Result<Parsed, WebError>> {
    let mut input = parser.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
    input.write_all((serde_json::to_string(source)? + "\n").as_bytes()).await?;
    input.write_all(bytes).await?;
    drop(input);
    Ok(serde_json::from_slice(&parser.wait_with_output().await?.stdout)?)
}

fn spawn_parser() -> io::Result<Child> {
    let mut command = Command::new(env::current_exe()?);
    command.arg("parse").kill_on_drop(true).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
}

/// The limit on time holds even if the host is killed meanwhile.
#[cfg(unix)]
fn limit_this_process() {
    use rustix::process::{Resource, Rlimit, setrlimit};
    for (resource, most) in [(Resource::Data, 2 << 30), (Resource::Cpu, TIME_LIMIT.as_secs() + 5), (Resource::Core, 0)]
    {
        setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) }).ok();
    }
}

fn unreadable(reason: impl ToString) -> WebError {
    WebError::Unreadable { reason: reason.to_string() }
}
