//! The file that keeps a sign-in, which only its user can read.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io,
};

use gannet_llm::Secret;
use serde::{Deserialize, Serialize};

use crate::data_folder;

const FILE: &str = "chatgpt.json";

/// One process has it at a time, since a refresh token is good only once.
pub struct Vault {
    /// By their API's address.
    pub accounts: BTreeMap<String, Account>,
    _lock: File,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    /// Names this installation, and not its user.
    pub host: String,
    pub client: Option<String>,
    pub attempt: Option<Attempt>,
    pub tokens: Option<Tokens>,
}

#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub verifier: String,
    pub state: String,
    pub nonce: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tokens {
    pub access: Secret,
    pub refresh: Secret,
    /// Seconds since 1970.
    pub expires: u64,
}

impl Vault {
    /// A file that cannot be read means signing in again.
    pub async fn open() -> io::Result<Self> {
        fs::create_dir_all(data_folder())?;
        let lock = File::create(data_folder().join("chatgpt.lock"))?;
        let lock = tokio::task::spawn_blocking(move || lock.lock().map(|()| lock)).await??;
        let stored = fs::read(data_folder().join(FILE)).unwrap_or_default();
        Ok(Self { accounts: serde_json::from_slice(&stored).unwrap_or_default(), _lock: lock })
    }

    /// A temporary file is private from the start.
    pub fn save(self) -> io::Result<()> {
        let file = tempfile::NamedTempFile::new_in(data_folder())?;
        serde_json::to_writer(&file, &self.accounts)?;
        file.persist(data_folder().join(FILE))?;
        Ok(())
    }
}
