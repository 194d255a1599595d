//! A PgBouncer of a test's own, in transaction mode.

use std::fs;
use std::net::TcpStream;
use std::path::PathBuf;

use crate::daemon::Daemon;
use crate::eventually;
use crate::postgres::{address_in, with_port};

/// A pooler on the loopback address. It stops when it is dropped.
pub struct PgBouncer {
    url: String,
    _daemon: Daemon,
}

impl PgBouncer {
    /// Shares this many connections to the database at `url`. `None` means: skip this test.
    pub fn start(url: &str, pool_size: usize) -> Option<Self> {
        let on_path = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::env::split_paths(&on_path).chain([PathBuf::from("/usr/sbin")]);
        let program = folders.map(|folder| folder.join("pgbouncer")).find(|path| path.exists());
        let program = program.or_else(|| crate::skip("PgBouncer"))?;

        let mut daemon = Daemon::new("pgbouncer", "TERM");
        let port = daemon.port();
        let (host, server_port) = address_in(url).split_once(':').unwrap();
        let settings = format!(
            "[databases]\n* = host={host} port={server_port}\n[pgbouncer]\n\
             listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = trust\nauth_file = users\npool_mode = transaction\n\
             default_pool_size = {pool_size}\nserver_round_robin = 1\nserver_login_retry = 1\n"
        );
        fs::write(daemon.folder().join("pgbouncer.ini"), settings).unwrap();
        fs::write(daemon.folder().join("users"), "\"test\" \"\"\n").unwrap();
        daemon.start(&program, &["pgbouncer.ini"]);
        eventually("PgBouncer to listen", || TcpStream::connect(("127.0.0.1", port)).ok());
        Some(Self { url: with_port(url, port), _daemon: daemon })
    }

    /// The database's URL by way of the pooler.
    pub fn url(&self) -> &str {
        &self.url
    }
}
