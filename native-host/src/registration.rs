//! Tells browsers where the native host is: a manifest in a folder, or on Windows a registry key.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use gannet_protocol::host::HOST_NAME;
use serde_json::Value;

use crate::browser::Family;

/// Set for a browser that `gannet` starts. Whichever `gannet` is registered hands over to this one.
pub const HOST_VARIABLE: &str = "GANNET_HOST";

const MANIFEST: &str = include_str!("../../manifest/native-host.json");

/// A browser, and the folder or key under which it keeps its settings on each system.
#[derive(Debug)]
pub struct Brand {
    pub name: &'static str,
    family: Family,
    linux: &'static str,
    macos: &'static str,
    windows: &'static str,
}

#[rustfmt::skip]
pub const BRANDS: [Brand; 5] = [
    Brand { name: "Chrome", family: Family::Chromium, linux: "google-chrome", macos: "Google/Chrome", windows: r"Google\Chrome" },
    Brand { name: "Chromium", family: Family::Chromium, linux: "chromium", macos: "Chromium", windows: "Chromium" },
    Brand { name: "Edge", family: Family::Chromium, linux: "microsoft-edge", macos: "Microsoft Edge", windows: r"Microsoft\Edge" },
    Brand { name: "Brave", family: Family::Chromium, linux: "BraveSoftware/Brave-Browser", macos: "BraveSoftware/Brave-Browser", windows: r"BraveSoftware\Brave-Browser" },
    Brand { name: "Firefox", family: Family::Firefox, linux: ".mozilla", macos: "Mozilla", windows: "Mozilla" },
];

/// Where one browser looks for the host.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Registration {
    family: Family,
    pub manifest: PathBuf,
    /// Under `HKEY_CURRENT_USER`. It holds the manifest's path.
    key: Option<String>,
}

/// This user's folders.
enum System {
    Linux { home: PathBuf, config: PathBuf },
    MacOs { support: PathBuf },
    Windows { data: PathBuf },
}

impl Brand {
    pub fn registration(&self) -> Registration {
        self.registration_on(&System::current())
    }

    fn registration_on(&self, system: &System) -> Registration {
        let folder = match (system, self.family) {
            (System::Linux { config, .. }, Family::Chromium) => config.join(self.linux).join("NativeMessagingHosts"),
            (System::Linux { home, .. }, Family::Firefox) => home.join(self.linux).join("native-messaging-hosts"),
            (System::MacOs { support }, _) => support.join(self.macos).join("NativeMessagingHosts"),
            (System::Windows { data }, _) => data.join("hosts").join(self.name),
        };
        let key = format!(r"Software\{}\NativeMessagingHosts\{HOST_NAME}", self.windows);
        Registration {
            key: matches!(system, System::Windows { .. }).then_some(key),
            ..Registration::at(&folder, self.family)
        }
    }
}

impl Registration {
    /// Makes the folder too, since a browser that has never run has none.
    pub fn write(&self, gannet: &Path) -> io::Result<()> {
        fs::create_dir_all(self.manifest.parent().unwrap_or(Path::new(".")))?;
        // A browser may be reading it at this moment.
        let draft = self.manifest.with_extension(std::process::id().to_string());
        fs::write(&draft, format!("{:#}\n", manifest(gannet, self.family)?))?;
        fs::rename(draft, &self.manifest)?;
        self.key.as_deref().map_or(Ok(()), |key| registry::write(key, &self.manifest))
    }

    /// Says whether there was anything to remove.
    pub fn remove(&self) -> io::Result<bool> {
        self.key.as_deref().map_or(Ok(()), registry::remove)?;
        match fs::remove_file(&self.manifest) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true),
        }
    }

    /// The program that the browser would start, if the registration is whole.
    pub fn host(&self) -> Option<PathBuf> {
        let found: Value = serde_json::from_slice(&fs::read(&self.manifest).ok()?).ok()?;
        let host = PathBuf::from(found["path"].as_str()?);
        let expected = manifest(&host, self.family).ok()?;
        let agrees =
            ["name", "type", "allowed_origins", "allowed_extensions"].iter().all(|key| found[key] == expected[key]);
        (agrees && self.key.as_deref().is_none_or(registry::exists)).then_some(host)
    }

    fn at(folder: &Path, family: Family) -> Self {
        Self { family, manifest: folder.join(format!("{HOST_NAME}.json")), key: None }
    }
}

/// Registers the host for a browser that is about to start. Where the profile cannot hold a
/// registration of its own, a working one is left as it is: see [`HOST_VARIABLE`].
pub fn register_for_launch(gannet: &Path, family: Family, program: &Path, profile: &Path) -> io::Result<()> {
    if reads_profile(family, program) {
        return Registration::at(&profile.join("NativeMessagingHosts"), family).write(gannet);
    }
    let shared = BRANDS.iter().filter(|brand| brand.family == family).map(Brand::registration);
    shared
        .filter(|registration| !registration.host().is_some_and(|host| host.is_file()))
        .try_for_each(|registration| registration.write(gannet))
}

/// Brave looks in its default profile's folder, or on macOS in Chrome's, whichever profile it is given.
fn reads_profile(family: Family, program: &Path) -> bool {
    let is_brave = program.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("brave"));
    family == Family::Chromium && cfg!(unix) && !is_brave
}

/// Whoever signs the extension gives it an id of their own, in the manifests.
pub fn firefox_id() -> String {
    let manifest: Value = serde_json::from_str(MANIFEST).unwrap_or_default();
    manifest["allowed_extensions"][0].as_str().unwrap_or_default().to_owned()
}

/// Whether these are the arguments with which a browser starts its native host.
pub fn is_browser_calling(arguments: &[std::ffi::OsString]) -> bool {
    match arguments {
        [origin, ..] if origin.as_encoded_bytes().starts_with(b"chrome-extension://") => true,
        [manifest, id] => *id == *firefox_id() && manifest.as_encoded_bytes().ends_with(b".json"),
        _ => false,
    }
}

fn manifest(gannet: &Path, family: Family) -> io::Result<Value> {
    let mut manifest: serde_json::Map<String, Value> = serde_json::from_str(MANIFEST)?;
    // Firefox refuses a manifest with a key that it does not know.
    manifest.shift_remove(match family {
        Family::Chromium => "allowed_extensions",
        Family::Firefox => "allowed_origins",
    });
    manifest.insert("path".into(), serde_json::to_value(gannet)?);
    Ok(manifest.into())
}

impl System {
    fn current() -> Self {
        let config = dirs::config_dir().unwrap_or_default();
        match std::env::consts::OS {
            "windows" => Self::Windows { data: crate::data_folder() },
            "macos" => Self::MacOs { support: config },
            _ => Self::Linux { home: dirs::home_dir().unwrap_or_default(), config },
        }
    }
}

#[cfg(windows)]
mod registry {
    use native_messaging::install::{Scope, winreg};

    use super::*;

    pub fn write(key: &str, manifest: &Path) -> io::Result<()> {
        winreg::write_manifest_path_to_reg(Scope::User, key, manifest)
    }

    pub fn remove(key: &str) -> io::Result<()> {
        winreg::remove_manifest_reg(Scope::User, key)
    }

    pub fn exists(key: &str) -> bool {
        winreg::read_manifest_path_from_reg(Scope::User, key).is_ok_and(|path| path.is_some())
    }
}

#[cfg(not(windows))]
mod registry {
    use super::*;

    pub fn write(_: &str, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn remove(_: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn exists(_: &str) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folders(system: &System) -> Vec<String> {
        let folder = |brand: &Brand| brand.registration_on(system).manifest.parent().unwrap().display().to_string();
        BRANDS.iter().map(folder).map(|folder| folder.replace('\\', "/")).collect()
    }

    #[test]
    fn brave_is_not_registered_in_its_profile() {
        let reads = |program: &str| reads_profile(Family::Chromium, program.as_ref());
        assert_eq!(["/usr/bin/chromium", "/usr/bin/brave-browser"].map(reads), [cfg!(unix), false]);
    }

    #[test]
    fn linux_browsers_look_in_their_configuration_folders() {
        assert_eq!(
            folders(&System::Linux { home: "~".into(), config: "~/.config".into() }),
            [
                "~/.config/google-chrome/NativeMessagingHosts",
                "~/.config/chromium/NativeMessagingHosts",
                "~/.config/microsoft-edge/NativeMessagingHosts",
                "~/.config/BraveSoftware/Brave-Browser/NativeMessagingHosts",
                "~/.mozilla/native-messaging-hosts",
            ]
        );
    }

    #[test]
    fn macos_browsers_look_in_application_support() {
        assert_eq!(
            folders(&System::MacOs { support: "Application Support".into() }),
            [
                "Application Support/Google/Chrome/NativeMessagingHosts",
                "Application Support/Chromium/NativeMessagingHosts",
                "Application Support/Microsoft Edge/NativeMessagingHosts",
                "Application Support/BraveSoftware/Brave-Browser/NativeMessagingHosts",
                "Application Support/Mozilla/NativeMessagingHosts",
            ]
        );
    }

    #[test]
    fn windows_browsers_look_in_the_registry() {
        let keys = BRANDS.map(|brand| brand.registration_on(&System::Windows { data: "data".into() }).key.unwrap());
        assert_eq!(
            keys,
            [
                r"Software\Google\Chrome\NativeMessagingHosts\app.gannet.host",
                r"Software\Chromium\NativeMessagingHosts\app.gannet.host",
                r"Software\Microsoft\Edge\NativeMessagingHosts\app.gannet.host",
                r"Software\BraveSoftware\Brave-Browser\NativeMessagingHosts\app.gannet.host",
                r"Software\Mozilla\NativeMessagingHosts\app.gannet.host",
            ]
        );
    }

    #[test]
    fn each_family_gets_only_the_keys_that_it_knows() {
        let [chromium, firefox] =
            [Family::Chromium, Family::Firefox].map(|family| manifest("/g".as_ref(), family).unwrap());
        assert_eq!((&chromium["name"], &chromium["path"]), (&HOST_NAME.into(), &"/g".into()));
        let extension: Value = serde_json::from_str(include_str!("../../manifest/firefox.json")).unwrap();
        assert_eq!(extension["browser_specific_settings"]["gecko"]["id"], firefox_id());
        let declared = &extension["browser_specific_settings"]["gecko"]["data_collection_permissions"]["required"];
        assert!(
            ["personalCommunications", "authenticationInfo"].iter().all(|kind| declared.to_string().contains(kind))
        );
        assert_eq!(firefox["allowed_extensions"][0], firefox_id());
        assert!(chromium.get("allowed_extensions").is_none() && firefox.get("allowed_origins").is_none());
    }
}
