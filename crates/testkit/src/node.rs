//! A real `evenmatch serve` process.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::{Client, eventually};

/// A server on a free loopback port, with a folder of its own. It is killed when dropped.
///
/// It derefs to a [`Client`] that holds its admin key, if it has one.
pub struct Node {
    binary: PathBuf,
    folder: TempDir,
    variables: Vec<(String, String)>,
    process: Option<Child>,
    client: Client,
}

impl Node {
    /// Starts `binary` with this config, on a SQLite file, without a key.
    pub fn start(binary: &str, config: &str) -> Self {
        Self::start_with(binary, config, &[])
    }

    /// Starts it with environment variables, such as `EVENMATCH_API_KEY` and `EVENMATCH_DATABASE`.
    pub fn start_with(binary: &str, config: &str, variables: &[(&str, &str)]) -> Self {
        let mut node = Self {
            binary: binary.into(),
            folder: tempfile::tempdir().unwrap(),
            variables: variables
                .iter()
                .map(|(name, value)| (name.to_string(), value.to_string()))
                .collect(),
            process: None,
            client: Client::new("", None),
        };
        node.write_config(config);
        node.resume();
        node
    }

    /// Its folder, which holds `evenmatch.toml`, `log` and by default `evenmatch.db`.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Replaces its config file, without reloading it.
    pub fn write_config(&self, config: &str) {
        fs::write(self.folder().join("evenmatch.toml"), config).unwrap();
    }

    /// What it has logged since it last started.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder().join("log")).unwrap_or_default()
    }

    /// The binary, set up to run in the node's folder with its variables.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("EVENMATCH_")) {
            command.env_remove(name);
        }
        command.current_dir(self.folder()).stdin(Stdio::null());
        command.env("EVENMATCH_CONFIG", "evenmatch.toml").env("EVENMATCH_LISTEN", "127.0.0.1:0");
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Starts it again after [`Node::kill`] or [`Node::stop`], on a new port.
    pub fn resume(&mut self) {
        let log = File::create(self.folder().join("log")).unwrap();
        let mut process = self.command().arg("serve").stderr(log).spawn().unwrap();
        let address = eventually("the server to listen", || {
            assert!(process.try_wait().unwrap().is_none(), "the server ended:\n{}", self.log());
            let lines = self.log();
            let mut lines =
                lines.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            lines.find_map(|line| Some(line["address"].as_str()?.to_owned()))
        });
        let key = self.variables.iter().find(|(name, _)| name == "EVENMATCH_API_KEY");
        self.client = Client::new(&format!("http://{address}"), key.map(|(_, key)| key.as_str()));
        self.process = Some(process);
    }

    /// Its process id, while it runs.
    pub fn pid(&self) -> u32 {
        self.process.as_ref().unwrap().id()
    }

    /// Sends it a signal, such as `HUP`, `STOP` or `CONT`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.pid());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill();
            let _ = process.wait();
        }
    }

    /// Stops it gracefully.
    pub fn stop(&mut self) -> ExitStatus {
        self.signal("TERM");
        self.process.take().unwrap().wait().unwrap()
    }
}

impl std::ops::Deref for Node {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}
