//! One run of a command, and a folder to run it in.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder in which a binary is run, with none of the caller's environment.
pub struct Folder {
    binary: &'static str,
    folder: TempDir,
}

/// How a command ended.
pub struct Run {
    /// Its exit status.
    pub status: i32,
    /// Its standard output.
    pub out: String,
    /// Its standard error.
    pub err: String,
}

impl Folder {
    /// A new folder that holds these files, each given as its name and its text.
    pub fn new(binary: &'static str, files: &[(&str, &str)]) -> Self {
        let folder = Self { binary, folder: tempfile::tempdir().unwrap() };
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Adds or replaces a file.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), content).unwrap();
    }

    /// A file's text.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// The binary, set up to run here.
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.binary);
        command.env_clear().current_dir(self.path());
        command
    }

    /// Runs the binary with these arguments, which spaces divide.
    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(), arguments)
    }
}

impl Run {
    /// Runs a command with these arguments, which spaces divide.
    pub fn of(command: &mut Command, arguments: &str) -> Self {
        Self::fed(command, arguments, "")
    }

    /// Like [`Run::of`], with this on standard input.
    pub fn fed(command: &mut Command, arguments: &str, input: impl AsRef<[u8]>) -> Self {
        command.args(arguments.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        // A run that is refused at once may not read its input.
        std::thread::spawn(move || stdin.write_all(&input).is_ok());
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }

    /// Checks that it succeeded.
    #[track_caller]
    pub fn done(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.err);
        self
    }

    /// What it printed, as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).expect(&self.err)
    }

    /// Checks that it ended with this status, and gave this cause.
    #[track_caller]
    pub fn fails(self, status: i32, cause: &str) {
        assert!(self.status == status && self.err.contains(cause), "{}: {}", self.status, self.err);
    }
}
