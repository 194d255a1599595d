//! Finding players, and what the audit log and the index keep of an erased one.

use std::sync::Arc;

use evenmatch_store::audit::{self, ServiceAction};
use evenmatch_store::ladders::{self, Signature};
use evenmatch_store::{directory, players, privacy};
use evenmatch_terms::{Name, PlayerId};

use crate::world::{World, on_both_engines};

const CONFIG: &str = "[queues.duel]";
const ANA: PlayerId = PlayerId::literal("Ana#KR1");
const BO: PlayerId = PlayerId::literal("bo");

impl World {
    fn name(&self, id: PlayerId, name: &str) {
        let name = Name::new(name).ok();
        self.write(move |tx, _| directory::set_name(tx, &id, name.as_ref())).unwrap();
    }

    fn index(&self) {
        let ids = self.read(|db| directory::unindexed(db, usize::MAX)).unwrap();
        self.write(move |tx, _| directory::index(tx, &ids)).unwrap();
    }

    fn search(&self, text: &'static str) -> Vec<String> {
        let found = self.read(move |db| directory::search(db, text, 50)).unwrap();
        found.players.iter().map(|player| player.id.to_string()).collect()
    }
}

#[test]
fn any_part_of_an_id_or_a_name_finds_a_player_before_and_after_indexing() {
    on_both_engines(CONFIG, |world| {
        world.name(ANA, "날쌘 호랑이");
        world.name(BO, "Banana Republic");
        for _ in 0..2 {
            assert_eq!(world.search("ANA"), ["Ana#KR1", "bo"]);
            assert_eq!(world.search("a#kr"), ["Ana#KR1"]);
            assert_eq!(world.search("호랑"), ["Ana#KR1"]);
            assert_eq!(world.search(" nana repub "), ["bo"]);
            for nobody in ["%", "_", "", "banana republics"] {
                assert_eq!(world.search(nobody), [""; 0], "{nobody}");
            }
            world.index();
        }
        world.name(BO, "");
        world.index();
        assert_eq!(world.search("ana"), ["Ana#KR1"]);
    });
}

#[test]
fn a_long_text_finds_its_player_among_many_who_share_most_of_it() {
    on_both_engines(CONFIG, |world| {
        let enrolled = world.write(|tx, _| {
            (1000..1400).try_for_each(|number| {
                let id = format!("steam:7656119{number}@eu-west.example");
                players::enrol(tx, &id.parse().unwrap()).map(drop)
            })
        });
        enrolled.unwrap();
        world.index();
        assert_eq!(
            world.search("STEAM:76561191399@eu-west.ex"),
            ["steam:76561191399@eu-west.example"]
        );
        assert!(world.read(|db| directory::search(db, "steam", 50)).unwrap().has_more);
    });
}

#[test]
fn the_log_has_every_act_in_order_and_forgets_an_erased_player() {
    on_both_engines(CONFIG, |world| {
        world.name(ANA, "Tiger");
        world.name(BO, "Otter");
        world.index();
        let acted = world.write(|tx, book| {
            let because = |reason: &str| Signature::new("mina", Some(reason.into()));
            let lift = ServiceAction::LiftCooldown {};
            audit::record(tx, Some(&ANA), &lift, &because("her power failed"))?;
            ladders::suspend(tx, book, &Name::literal("duel"), &BO, None, &because("abuse"))?;
            audit::record(tx, Some(&BO), &lift, &because("Ana#KR1 made him leave"))
        });
        acted.unwrap();
        let export =
            |id| serde_json::json!(world.read(move |db| privacy::export(db, &id)).unwrap());
        let (anas, bos) = (export(ANA), export(BO));
        assert_eq!(anas["display_name"], "Tiger");
        assert_eq!(anas["audit_log"][0]["reason"], "her power failed");
        assert_eq!(bos["audit_log"][0]["reason"], "(someone) made him leave");

        let erasure = privacy::erase(&world.store, Arc::clone(&world.book), ANA);
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(erasure).unwrap();
        let log = world.read(|db| audit::entries(db, None, None, 10)).unwrap();
        let kept = log.iter().map(|it| (it.player.as_deref(), it.reason.as_deref(), &*it.by));
        assert_eq!(
            kept.collect::<Vec<_>>(),
            [
                (Some("bo"), Some("erased-1 made him leave"), "mina"),
                (Some("bo"), Some("abuse"), "mina"),
                (None, None, "mina")
            ]
        );
        assert_eq!(world.search("tiger"), [""; 0]);
    });
}
