use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use evenmatch_testkit::{Folder, Postgres};

use crate::certificates::{Authority, Identity};
use crate::service::{BINARY, duel, start};

/// A PostgreSQL, and a folder for the files that a URL names.
struct Database {
    _server: Postgres,
    url: String,
    files: Folder,
}

impl Database {
    /// It takes only TLS for the store's database, and lets users in by `method`.
    fn start(identity: &Identity, clients: &Authority, method: &str) -> Option<Self> {
        let server = Postgres::start_with(|data: &Path| {
            let rules = format!(
                "host postgres,template1 all 127.0.0.1/32 trust\nhostssl all all 127.0.0.1/32 {method}\n"
            );
            fs::write(data.join("pg_hba.conf"), rules).unwrap();
            fs::write(data.join("server.crt"), &identity.certificate).unwrap();
            fs::write(data.join("server.key"), &identity.key).unwrap();
            fs::set_permissions(data.join("server.key"), PermissionsExt::from_mode(0o600)).unwrap();
            fs::write(data.join("clients.crt"), clients.identity().certificate).unwrap();
            "ssl = on\nssl_ca_file = 'clients.crt'\n".into()
        })?;
        Some(Self { url: server.new_database(), _server: server, files: Folder::new(BINARY, &[]) })
    }

    #[track_caller]
    fn connects(&self, options: &str) {
        self.refuses(options, "there is no evenmatch store in it");
    }

    /// Asks for a backup of the empty database, which fails one way or another.
    #[track_caller]
    fn refuses(&self, options: &str, cause: &str) {
        self.files.run(&format!("backup out.db --database {}?{options}", self.url)).fails(1, cause);
    }
}

#[test]
fn a_certificate_is_checked_as_far_as_the_mode_asks() {
    let authority = Authority::new("ours");
    let Some(database) = Database::start(&authority.issue("db.example"), &authority, "trust")
    else {
        return;
    };
    database.files.write("our ca.crt", &authority.identity().certificate);
    database.files.write("other.crt", &Authority::new("other").identity().certificate);

    for options in
        ["", "sslmode=prefer", "sslmode=require", "sslmode=verify-ca&sslrootcert=our%20ca.crt"]
    {
        database.connects(options);
    }
    database.refuses("sslmode=disable", "no encryption");
    for options in ["sslmode=verify-full&sslrootcert=our%20ca.crt", "sslrootcert=our%20ca.crt"] {
        database.refuses(options, "not valid for name");
    }
    for mode in ["prefer", "require", "verify-ca", "verify-full"] {
        database.refuses(&format!("sslmode={mode}&sslrootcert=other.crt"), "UnknownIssuer");
    }
    for options in
        ["sslmode=verify-full", "sslmode=verify-ca", "sslmode=require&sslrootcert=system"]
    {
        database.refuses(options, "UnknownIssuer");
    }
    database.refuses("sslmode=on", "sslmode is disable, prefer");
    database.refuses("sslrootcert=absent.crt", "sslrootcert absent.crt: No such file");
}

#[test]
fn a_match_is_played_on_a_verified_database_that_asks_for_a_client_certificate() {
    let authority = Authority::new("ours");
    let Some(database) = Database::start(&authority.issue("127.0.0.1"), &authority, "cert") else {
        return;
    };
    let user = authority.issue("test");
    database.files.write("ca.crt", &authority.identity().certificate);
    database.files.write("user.crt", &user.certificate);
    database.files.write("user.key", &user.key);
    database.refuses("sslrootcert=ca.crt", "requires a valid client certificate");
    database.refuses("sslcert=user.crt&sslkey=ca.crt", "it holds no unencrypted PEM key");

    let files = database.files.path().display();
    let options =
        format!("sslrootcert={files}/ca.crt&sslcert={files}/user.crt&sslkey={files}/user.key");
    let url = format!("{}?sslmode=verify-full&{options}", database.url);
    duel(&start("", &[("EVENMATCH_DATABASE", &url)]), ["ana", "bo"]);
}

#[test]
fn a_self_signed_certificate_is_trusted_by_a_copy_of_itself_and_by_no_namesake() {
    let own = Authority::new("db.example");
    let Some(database) = Database::start(&own.identity(), &own, "trust") else { return };
    database.files.write("own.crt", &own.identity().certificate);
    database.files.write("namesake.crt", &Authority::new("db.example").identity().certificate);
    database.connects("sslmode=verify-full&sslrootcert=own.crt");
    database.refuses("sslmode=verify-ca&sslrootcert=namesake.crt", "invalid peer certificate");
}

#[test]
fn a_database_without_tls_is_refused_when_tls_is_required_and_the_password_is_not_shown() {
    let Some(url) = evenmatch_testkit::postgres_url() else { return };
    let url = url.replace("test@", "test:hunter2@") + "?sslmode=require";
    let run = Folder::new(BINARY, &[]).run(&format!("backup out.db --database {url}"));
    assert!(!run.err.contains("hunter2"), "{}", run.err);
    run.fails(1, "does not support TLS");
}
