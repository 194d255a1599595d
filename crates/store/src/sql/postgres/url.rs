//! A PostgreSQL URL, read as libpq reads it, so that the URL which works in `psql` works here.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use evenmatch_terms::Fault;
use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{ChannelBinding, LoadBalanceHosts, SslNegotiation};

use crate::{Error, Result};

/// The parameters that the environment may give, where the URL does not.
const VARIABLES: [(&str, &str); 15] = [
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("passfile", "PGPASSFILE"),
    ("options", "PGOPTIONS"),
    ("application_name", "PGAPPNAME"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
];

/// Parameters that change nothing here, as long as they have one of these values.
const HARMLESS: [(&str, &[&str]); 6] = [
    ("gssencmode", &["disable", "prefer"]),
    ("gssdelegation", &["0"]),
    ("sslcompression", &["0", "1"]),
    ("sslcertmode", &["allow"]),
    ("replication", &["0", "false", "off", "no"]),
    // A store that is served needs the primary, and looks for it whatever this says.
    ("target_session_attrs", &["any", "read-write", "primary", "prefer-standby"]),
];

/// The parameters of a URL. Each is taken out as it is used, and any that is left is refused.
pub(super) struct Parameters(BTreeMap<String, String>);

impl Parameters {
    pub(super) fn parse(url: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
        // As in libpq, a password may hold `?`, but not `/`.
        let (login, rest) =
            rest.split_once('@').filter(|(login, _)| !login.contains('/')).unwrap_or(("", rest));
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (addresses, name) = rest.split_once('/').unwrap_or((rest, ""));
        if addresses.contains('@') {
            return Err(bad_url("an @ in a user or a password is written %40"));
        }
        let (hosts, ports): (Vec<_>, Vec<_>) = addresses.split(',').map(host_and_port).unzip();
        let ports = if ports.concat().is_empty() { String::new() } else { ports.join(",") };
        let hosts = hosts.join(",");

        let mut parameters = BTreeMap::new();
        let mut pairs =
            vec![("user", user), ("password", password), ("host", &hosts), ("port", &ports)];
        pairs.push(("dbname", name));
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let pair = pair.split_once('=').ok_or_else(|| bad_url("a parameter has no `=`"))?;
            // The JDBC spelling, which libpq takes too.
            pairs.push(if pair == ("ssl", "true") { ("sslmode", "require") } else { pair });
        }
        for (name, value) in pairs.into_iter().filter(|(_, value)| !value.is_empty()) {
            let value = percent_decode_str(value).decode_utf8();
            let value = value.map_err(|_| bad_url(format!("`{name}` is not UTF-8")))?;
            parameters.insert(name.to_owned(), value.into_owned());
        }
        for (name, value) in VARIABLES.map(|(name, source)| (name, variable(source))) {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                parameters.entry(name.into()).or_insert(value);
            }
        }
        Ok(Self(parameters))
    }

    pub(super) fn take(&mut self, name: &str) -> Option<String> {
        self.0.remove(name)
    }

    /// What the parameter's word stands for, among `choices`.
    pub(super) fn choose<T: Copy>(
        &mut self,
        name: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>> {
        let Some(value) = self.take(name) else { return Ok(None) };
        let found = choices.iter().find(|(word, _)| *word == value).map(|(_, choice)| *choice);
        found.map(Some).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
            bad_url(format!("`{name}` must be one of: {}", words.join(", ")))
        })
    }

    /// Zero means the default, as in libpq.
    fn positive(&mut self, name: &str) -> Result<Option<u32>> {
        let number: Option<i32> = self.take(name).map(|text| parse(name, &text)).transpose()?;
        Ok(number.filter(|number| *number > 0).map(i32::unsigned_abs))
    }

    fn seconds(&mut self, name: &str, default: u32) -> Result<Duration> {
        Ok(Duration::from_secs(self.positive(name)?.unwrap_or(default).into()))
    }

    /// Uses up the parameters. Those of TLS must have been taken.
    pub(super) fn into_config(mut self) -> Result<Config> {
        let mut config = Config::new();
        let addresses = self.take("hostaddr");
        for address in addresses.iter().flat_map(|addresses| addresses.split(',')) {
            config.hostaddr(parse("hostaddr", address)?);
        }
        let hosts = self.take("host").or(addresses).unwrap_or_default();
        for host in hosts.split(',') {
            config.host(if host.is_empty() { local_host() } else { host });
        }
        for port in self.take("port").unwrap_or_default().split(',') {
            config.port(if port.is_empty() { 5432 } else { parse("port", port)? });
        }
        self.take("user").map(|user| config.user(user));
        self.take("dbname").map(|name| config.dbname(name));
        self.take("options").map(|options| config.options(options));
        let file = self.take("passfile").map(PathBuf::from);
        let password = self.take("password").or_else(|| password_in_file(file, &hosts, &config));
        password.map(|password| config.password(password));
        let fallback = self.take("fallback_application_name");
        config.application_name(
            self.take("application_name").or(fallback).unwrap_or("evenmatch".into()),
        );

        // A server that has vanished is noticed in half a minute, where the system takes hours.
        config.connect_timeout(self.seconds("connect_timeout", 5)?);
        config.keepalives(self.take("keepalives").as_deref() != Some("0"));
        config.keepalives_idle(self.seconds("keepalives_idle", 15)?);
        config.keepalives_interval(self.seconds("keepalives_interval", 5)?);
        config.keepalives_retries(self.positive("keepalives_count")?.unwrap_or(3));
        let millis = self.positive("tcp_user_timeout")?;
        millis.map(|millis| config.tcp_user_timeout(Duration::from_millis(millis.into())));

        use ChannelBinding::{Disable, Prefer, Require};
        let choices = [("disable", Disable), ("prefer", Prefer), ("require", Require)];
        self.choose("channel_binding", &choices)?.map(|choice| config.channel_binding(choice));
        let choices =
            [("disable", LoadBalanceHosts::Disable), ("random", LoadBalanceHosts::Random)];
        self.choose("load_balance_hosts", &choices)?
            .map(|choice| config.load_balance_hosts(choice));
        let choices = [("postgres", SslNegotiation::Postgres), ("direct", SslNegotiation::Direct)];
        self.choose("sslnegotiation", &choices)?.map(|choice| config.ssl_negotiation(choice));

        for (name, words) in HARMLESS {
            self.choose(name, &words.iter().map(|word| (*word, ())).collect::<Vec<_>>())?;
        }
        // This end always speaks UTF-8, and never Kerberos.
        self.0.retain(|name, _| !["client_encoding", "krbsrvname", "gsslib"].contains(&&**name));
        match self.0.keys().next() {
            Some(name) => Err(bad_url(format!("the parameter `{name}` is not supported"))),
            None => Ok(config),
        }
    }
}

fn host_and_port(address: &str) -> (&str, &str) {
    match address.strip_prefix('[').and_then(|address| address.split_once(']')) {
        Some((ipv6, port)) => (ipv6, port.trim_start_matches(':')),
        None => address.split_once(':').unwrap_or((address, "")),
    }
}

/// Where libpq looks when no host is named: Debian's and Red Hat's builds, and then the rest.
fn local_host() -> &'static str {
    let sockets = ["/var/run/postgresql", "/tmp"];
    sockets.into_iter().find(|path| cfg!(unix) && Path::new(path).is_dir()).unwrap_or("localhost")
}

/// The first line of `~/.pgpass` that fits the first host: `host:port:database:user:password`.
fn password_in_file(file: Option<PathBuf>, hosts: &str, config: &Config) -> Option<String> {
    let file = file.or_else(|| Some(std::env::home_dir()?.join(".pgpass")))?;
    let host = hosts.split(',').next().filter(|host| !host.is_empty() && !host.starts_with('/'));
    let user = config.get_user().map(String::from).or_else(|| std::env::var("USER").ok())?;
    let port = config.get_ports().first()?.to_string();
    let wanted = [host.unwrap_or("localhost"), &port, config.get_dbname().unwrap_or(&user), &user];
    std::fs::read_to_string(file).ok()?.lines().find_map(|line| {
        let (mut fields, mut characters) = (vec![String::new()], line.chars());
        while let Some(character) = characters.next() {
            match character {
                ':' => fields.push(String::new()),
                '\\' => fields.last_mut()?.extend(characters.next()),
                other => fields.last_mut()?.push(other),
            }
        }
        let fits =
            wanted.iter().zip(&fields).all(|(wanted, field)| field == "*" || field == wanted);
        fields.into_iter().nth(wanted.len()).filter(|_| fits)
    })
}

/// The value is not repeated, since a password with a `/` in it can land in any part.
fn parse<T: FromStr>(name: &str, text: &str) -> Result<T> {
    text.parse().map_err(|_| bad_url(format!("`{name}` has a value that cannot be read")))
}

pub(super) fn bad_url(cause: impl Display) -> Error {
    Fault::new(format!("the database URL is wrong: {cause}")).into()
}

#[cfg(test)]
mod tests {
    #![allow(clippy::unwrap_used)]

    use tokio_postgres::config::Host;

    use super::*;

    fn config(url: &str) -> Result<Config> {
        let variable = |name: &str| match name {
            "PGPORT" => Some("6432".into()),
            "PGUSER" => Some("bo".into()),
            _ => None,
        };
        Parameters::parse(url, variable)?.into_config()
    }

    #[test]
    fn the_query_overrides_the_address_and_both_override_the_environment() {
        let found = config("postgres://ana:a%40b?c@[::1]:1,db/x?dbname=game&keepalives_count=9");
        let found = found.unwrap();
        assert_eq!((found.get_user(), found.get_password()), (Some("ana"), Some(&b"a@b?c"[..])));
        assert_eq!(found.get_hosts(), [Host::Tcp("::1".into()), Host::Tcp("db".into())]);
        assert_eq!((found.get_ports(), found.get_dbname()), (&[1, 5432][..], Some("game")));
        assert_eq!(found.get_keepalives_retries(), Some(9));

        let found = config("postgresql:///game?host=db&tcp_user_timeout=1500").unwrap();
        assert_eq!((found.get_user(), found.get_ports()), (Some("bo"), &[6432][..]));
        assert_eq!(found.get_hosts(), [Host::Tcp("db".into())]);
        assert_eq!(found.get_tcp_user_timeout(), Some(&Duration::from_millis(1500)));
    }

    #[test]
    fn a_password_comes_from_the_first_line_of_the_file_that_fits() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "# note\ndb:*:other:bo:no\ndb:6432:*:bo:y\\:es\n*:*:*:*:late")
            .unwrap();
        let found = config(&format!("postgres://db/game?passfile={}", file.path().display()));
        assert_eq!(found.unwrap().get_password(), Some(&b"y:es"[..]));
    }

    #[test]
    fn a_refusal_names_the_parameter_and_no_password() {
        for (url, cause) in [
            ("postgres://db/game?service=x", "`service` is not supported"),
            ("postgres://db/game?gssencmode=require", "`gssencmode` must be one of: disable"),
            ("postgres://db/game?connect_timeout=soon", "`connect_timeout`"),
            ("postgres://ana:hunter2/x@db/game", "`port`"),
            ("postgres://ana:x@hunter2@db/game", "%40"),
        ] {
            let refusal = config(url).unwrap_err().to_string();
            assert!(refusal.contains(cause) && !refusal.contains("hunter2"), "{refusal}");
        }
    }
}
