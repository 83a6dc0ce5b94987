//! A native host that the test talks to as an extension page would.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use gannet_protocol::{
    address::LocalServers,
    chunk::{self, Joiner},
    host::{FromHost, Hello, Purpose, ToHost},
    web::{WebError, WebProgress, WebReply, WebRequest, WebSettings},
};
use gannet_tests::{Gannet, PATIENCE, Running, Site};
use serde::{Serialize, de::DeserializeOwned};
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::Child,
    time::timeout,
};

pub struct Host {
    pub process: Child,
    pub settings: WebSettings,
    /// All that it has reported so far.
    pub progress: Vec<WebProgress>,
    temporary: TempDir,
    pub user: Gannet,
}

impl Host {
    pub async fn listing(sites: &[&Site]) -> Result<Self> {
        let (mut host, _) = Self::greeted_with(Hello::new(Purpose::Web)).await?;
        let addresses: Vec<_> = sites.iter().map(|site| site.address()).collect();
        host.settings.local_servers = LocalServers::parse(&addresses.join("\n"))?;
        Ok(host)
    }

    pub async fn greeted_with(hello: Hello) -> Result<(Self, Hello)> {
        let temporary = TempDir::new()?;
        let user = Gannet::new()?.env("TMPDIR", temporary.path());
        let process = user.command(&["chrome-extension://negjcmdjhfidpnolbkpbdhgnhmifeaff/"]).spawn()?;
        let mut host = Self { process, settings: WebSettings::default(), progress: Vec::new(), temporary, user };
        host.send(&hello).await?;
        let answer = host.receive().await?;
        Ok((host, answer))
    }

    pub async fn ask(&mut self, request: WebRequest) -> Result<Result<WebReply, WebError>> {
        self.start(0, request).await?;
        Ok(self.next_done().await?.1)
    }

    pub async fn read(&mut self, url: &str) -> Result<String> {
        markdown(self.ask(WebRequest::Read(url.parse()?)).await?)
    }

    pub async fn start(&mut self, id: u32, request: WebRequest) -> Result<()> {
        self.send(&ToHost::Request { id, request, settings: Box::new(self.settings.clone()) }).await
    }

    pub async fn next_done(&mut self) -> Result<(u32, Result<WebReply, WebError>)> {
        loop {
            match self.receive().await? {
                FromHost::Progress { progress, .. } => self.progress.push(progress),
                FromHost::Done { id, result } => return Ok((id, result)),
            }
        }
    }

    pub async fn send(&mut self, message: &impl Serialize) -> Result<()> {
        let input = self.process.stdin.as_mut().context("the port is closed")?;
        for chunk in chunk::split(&serde_json::to_string(message)?) {
            let json = serde_json::to_vec(&chunk)?;
            input.write_all(&[&u32::try_from(json.len())?.to_ne_bytes()[..], &json].concat()).await?;
        }
        Ok(())
    }

    pub async fn receive<T: DeserializeOwned>(&mut self) -> Result<T> {
        let (output, mut joiner) = (self.process.stdout.as_mut().context("no output")?, Joiner::default());
        loop {
            let mut length = [0; 4];
            timeout(PATIENCE, output.read_exact(&mut length)).await??;
            let mut json = vec![0; u32::from_ne_bytes(length).try_into()?];
            ensure!(json.len() <= 1 << 20, "a browser would have closed the port on {} bytes", json.len());
            output.read_exact(&mut json).await?;
            if let Some(message) = joiner.push(serde_json::from_slice(&json)?) {
                return Ok(serde_json::from_str(&message)?);
            }
        }
    }

    /// What it has put in its own temporary folder.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        fs::read_dir(&self.temporary)?.map(|entry| Ok(entry?.path())).collect()
    }

    /// The processes that came from this host.
    pub fn descendants(&self) -> Result<Vec<Running>> {
        let mut processes = Running::using(self.temporary.path())?;
        processes.retain(|process| Some(process.id) != self.process.id());
        Ok(processes)
    }
}

pub fn markdown(reply: Result<WebReply, WebError>) -> Result<String> {
    match reply? {
        WebReply::Reading(reading) => Ok(reading.markdown()),
        other => anyhow::bail!("not a reading: {other:?}"),
    }
}
