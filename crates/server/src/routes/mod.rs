//! Every route and page, by subject.

mod audit;
mod board;
mod config;
mod console;
mod directory;
mod events;
mod experiments;
mod export;
mod health;
mod joining;
mod keys;
mod ladders;
mod login;
mod matches;
mod paging;
mod paths;
mod players;
mod probes;
mod queues;
mod results;
mod rooms;
mod split;
mod tickets;
mod token_ids;
mod visible;
mod wait;
mod webhooks;

use crate::http::Api;

pub(crate) fn all() -> Api {
    type Register = fn(&mut Api);
    let sections: [(&str, Register); _] = [
        ("Tickets", tickets::register),
        ("Matches", matches::register),
        ("Matches", results::register),
        ("Matches", joining::register),
        ("Parties and challenges", rooms::register),
        ("Players", players::register),
        ("Players", directory::register),
        ("Ladders", ladders::register),
        ("Groups", board::register),
        ("Custom games", split::register),
        ("Events", events::register),
        ("Events", export::register),
        ("Webhooks", webhooks::register),
        ("Queues", queues::register),
        ("Health", health::register),
        ("Config", config::register),
        ("Config", experiments::register),
        ("Access", login::register),
        ("Access", keys::register),
        ("Access", audit::register),
        ("Probes", probes::register),
        ("Console", console::register),
    ];
    let mut api = Api::default();
    for (heading, register) in sections {
        api.section(heading);
        register(&mut api);
    }
    api
}
