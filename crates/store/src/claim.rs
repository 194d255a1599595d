//! One process's sole right to write a SQLite store.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// A lock on a file beside the store, which goes when this is dropped.
///
/// The lock is on a file of its own, because closing any handle on the database would drop SQLite's
/// locks. It sits beside the real file, so a link does not get round it.
pub(crate) struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Claim {
    /// Makes the database if need be, and keeps it from other users. `None` if it is claimed.
    pub(crate) fn take(database: &Path) -> io::Result<Option<Self>> {
        if !database.exists() {
            create_private(database)?;
        }
        let database = database.canonicalize()?;
        if !database.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let beside = |ending| {
            let mut name = database.clone().into_os_string();
            name.push(ending);
            PathBuf::from(name)
        };
        let path = beside(".lock");
        loop {
            let lock = create_private(&path)?;
            match lock.try_lock() {
                // Its last holder removed it after it was opened here.
                Ok(()) if !is_named(&lock, &path)? => {}
                Ok(()) => {
                    ["", "-wal", "-shm"].into_iter().for_each(|end| make_private(&beside(end)));
                    return Ok(Some(Self { path, _lock: lock }));
                }
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // Elsewhere, `is_named` could not tell that it had gone.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)
}

/// SQLite gives the files that it makes the database's permissions. Some disks have none to set.
#[cfg(unix)]
fn make_private(path: &Path) {
    use std::os::unix::fs::PermissionsExt;
    if let Ok(metadata) = path.metadata() {
        let _ = fs::set_permissions(
            path,
            PermissionsExt::from_mode(metadata.permissions().mode() & 0o700),
        );
    }
}

#[cfg(unix)]
fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let opened = file.metadata()?;
    Ok(path.metadata().is_ok_and(|named| named.ino() == opened.ino()))
}

#[cfg(not(unix))]
fn make_private(_: &Path) {}

#[cfg(not(unix))]
fn is_named(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}
