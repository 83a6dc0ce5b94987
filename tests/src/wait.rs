//! Waiting on conditions.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

/// Only a failing test waits this long, so it can allow for a very busy machine.
pub const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(100);

/// Asks until `probe` has something. An error counts as "not yet", and the last one is reported.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match probe().await {
            Ok(Some(found)) => return Ok(found),
            _ if Instant::now() < deadline => tokio::time::sleep(POLL).await,
            Ok(None) => bail!("gave up waiting for {what}"),
            Err(error) => bail!("gave up waiting for {what}: {error:#}"),
        }
    }
}
