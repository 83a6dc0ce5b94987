//! Sockets that only this user can reach: Unix sockets in a private folder, or named pipes.

use std::{
    hash::{BuildHasher, RandomState},
    io,
    path::Path,
};

pub use system::*;
use tokio::io::{AsyncRead, AsyncWrite};

pub trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

pub type Stream = Box<dyn Duplex>;

/// A socket's name: sixteen hexadecimal digits, so that it can never be a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name(String);

impl Name {
    pub fn random() -> Self {
        Self(format!("{:016x}", RandomState::new().hash_one(())))
    }

    /// The same name in every process and every release (FNV-1a).
    pub fn of(path: &Path) -> Self {
        let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(format!("{:016x}", path.as_os_str().as_encoded_bytes().iter().fold(0xcbf2_9ce4_8422_2325, mix)))
    }

    pub fn parse(text: &str) -> io::Result<Self> {
        let valid = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        valid.then(|| Self(text.to_owned())).ok_or_else(|| io::Error::other("not the name of a relay socket"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(unix)]
mod system {
    use std::{
        fs, io,
        os::unix::fs::{DirBuilderExt, MetadataExt},
        path::{Path, PathBuf},
    };

    use tokio::net::{UnixListener, UnixStream};

    use super::{Name, Stream};

    pub struct Listener {
        socket: UnixListener,
        path: PathBuf,
        inode: u64,
    }

    impl Listener {
        /// Takes the name over from whoever had it.
        pub fn bind(name: &Name) -> io::Result<Self> {
            let path = path(name)?;
            fs::remove_file(&path).ok();
            Ok(Self { socket: UnixListener::bind(&path)?, inode: fs::metadata(&path)?.ino(), path })
        }

        pub async fn accept(&mut self) -> io::Result<Stream> {
            Ok(Box::new(self.socket.accept().await?.0))
        }
    }

    impl Drop for Listener {
        fn drop(&mut self) {
            if fs::metadata(&self.path).is_ok_and(|file| file.ino() == self.inode) {
                fs::remove_file(&self.path).ok();
            }
        }
    }

    pub async fn connect(name: &Name) -> io::Result<Stream> {
        Ok(Box::new(UnixStream::connect(path(name)?).await?))
    }

    /// Not under `$TMPDIR` or `$XDG_RUNTIME_DIR`: a browser and an MCP client seldom agree on those.
    pub fn path(name: &Name) -> io::Result<PathBuf> {
        let folder = PathBuf::from(format!("/tmp/gannet-{}", rustix::process::geteuid().as_raw()));
        make_private(&folder)?;
        Ok(folder.join(name.as_str()))
    }

    fn make_private(folder: &Path) -> io::Result<()> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let found = fs::symlink_metadata(folder)?;
        if found.is_dir() && found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o077 == 0 {
            return Ok(());
        }
        Err(io::Error::other(format!("other users can reach {}. Remove it, then try again", folder.display())))
    }

    #[cfg(test)]
    mod tests {
        use std::os::unix::fs::{PermissionsExt, symlink};

        use super::*;

        #[test]
        fn a_folder_that_others_can_reach_is_refused() {
            let scratch = tempfile::tempdir().unwrap();
            let (folder, link) = (scratch.path().join("sockets"), scratch.path().join("link"));
            make_private(&folder).unwrap();

            symlink(&folder, &link).unwrap();
            assert!(make_private(&link).is_err());
            fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
            assert!(make_private(&folder).is_err());
        }
    }
}

/// By default only a pipe's creator and administrators may write to it, and remote clients are refused.
#[cfg(windows)]
mod system {
    use std::{io, mem};

    use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeServer, ServerOptions};

    use super::{Name, Stream};

    pub struct Listener {
        next: NamedPipeServer,
        path: String,
    }

    impl Listener {
        pub fn bind(name: &Name) -> io::Result<Self> {
            let path = path(name);
            Ok(Self { next: ServerOptions::new().first_pipe_instance(true).create(&path)?, path })
        }

        pub async fn accept(&mut self) -> io::Result<Stream> {
            self.next.connect().await?;
            Ok(Box::new(mem::replace(&mut self.next, ServerOptions::new().create(&self.path)?)))
        }
    }

    pub async fn connect(name: &Name) -> io::Result<Stream> {
        Ok(Box::new(ClientOptions::new().open(path(name))?))
    }

    fn path(name: &Name) -> String {
        format!(r"\\.\pipe\gannet-{}", name.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_be_a_path() {
        assert!(Name::parse(Name::random().as_str()).is_ok());
        assert!(Name::parse("../../run/socket").is_err());
    }

    #[test]
    fn a_profile_keeps_its_name_between_releases() {
        assert_eq!(Name::of(Path::new("a")).as_str(), "af63dc4c8601ec8c");
    }
}
