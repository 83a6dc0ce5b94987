//! What `gannet` does when a browser starts it.

use std::{env, path::PathBuf, process::Command};

use anyhow::Result;

use super::own_path;
use crate::{messaging, registration::HOST_VARIABLE, relay};

pub async fn serve() -> Result<()> {
    if let Some(wanted) = env::var_os(HOST_VARIABLE).map(PathBuf::from)
        && wanted != own_path()?
    {
        let mut host = Command::new(wanted);
        host.args(env::args_os().skip(1)).env_remove(HOST_VARIABLE);
        #[cfg(unix)]
        return Err(std::os::unix::process::CommandExt::exec(&mut host).into());
        #[cfg(windows)]
        return Ok(host.status().map(drop)?);
    }
    Ok(messaging::serve(relay::serve).await?)
}
