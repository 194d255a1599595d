//! The things that go wrong. Each fault mends what it broke before it returns.

use std::ops::Range;
use std::thread::sleep;
use std::time::{Duration, Instant};

use evenmatch_testkit::eventually;
use rand::RngExt;
use serde_json::json;

use crate::Rng;
use crate::clients::Backend;
use crate::cluster::Cluster;
use evenmatch_testkit::history::Takeover;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    /// `kill -9` on a queue's owner, which stays dead until another node has taken over.
    KillOwner,
    /// SIGSTOP on a queue's owner. It wakes after the takeover, and believes that it still owns it.
    FreezeOwner,
    /// `kill -9` on every node.
    KillAll,
    /// Short freezes of one node after another, in the middle of their transactions.
    Stutter,
    /// SIGTERM on one node.
    Restart,
    /// PostgreSQL stops without a checkpoint, perhaps while a node is frozen, and recovers.
    CrashDatabase,
    /// PostgreSQL is lost for good. Nodes reach its synchronous standby before that is promoted.
    Failover,
    /// The disk fills, and room is made while the node runs on.
    FillDisk,
    /// The disk fills, and the node is killed before room is made.
    FillDiskAndKill,
}

impl Fault {
    pub(crate) fn inject(
        self,
        cluster: &mut Cluster,
        prober: &mut Backend,
        rng: &mut Rng,
    ) -> Option<Takeover> {
        let nodes = 0..cluster.nodes.len();
        let anyone = rng.random_range(nodes.clone());
        match self {
            Self::KillOwner | Self::FreezeOwner => {
                return Some(self.replace_owner(cluster, prober));
            }
            Self::KillAll => {
                nodes.clone().for_each(|node| cluster.kill(node));
                nodes.for_each(|node| cluster.resume(node));
            }
            Self::Stutter => (anyone..anyone + 5).for_each(|turn| {
                let node = &cluster.nodes[turn % nodes.end];
                node.signal("STOP");
                pause(rng, 10..400);
                node.signal("CONT");
            }),
            Self::Restart => {
                cluster.stop(anyone);
                cluster.resume(anyone);
            }
            Self::CrashDatabase => {
                if rng.random_bool(0.5) {
                    cluster.nodes[anyone].signal("STOP");
                }
                cluster.database().primary.crash();
                pause(rng, 0..1000);
                cluster.database().primary.resume();
                cluster.nodes[anyone].signal("CONT");
            }
            Self::Failover => {
                let database = cluster.database();
                let standby = database.primary.start_standby();
                database.primary.wait_for_standby_at_commit();
                pause(rng, 200..1000);
                database.replace_primary(standby);
                pause(rng, 0..1500);
                database.primary.promote();
            }
            Self::FillDisk => {
                fill_disk(cluster, rng);
                cluster.free_disk();
            }
            Self::FillDiskAndKill => {
                fill_disk(cluster, rng);
                cluster.kill(0);
                cluster.free_disk();
                cluster.resume(0);
            }
        }
        None
    }

    fn replace_owner(self, cluster: &mut Cluster, prober: &mut Backend) -> Takeover {
        let (owner, lost_at) = (cluster.owner_of("probe"), Instant::now());
        prober.connection.avoid(owner);
        if matches!(self, Self::KillOwner) {
            cluster.kill(owner);
            let took = prober.probe() - lost_at;
            cluster.resume(owner);
            Takeover { owner_was: "dead", took }
        } else {
            cluster.nodes[owner].signal("STOP");
            let took = prober.probe() - lost_at;
            cluster.nodes[owner].signal("CONT");
            Takeover { owner_was: "frozen", took }
        }
    }
}

/// Returns once writes have been refused for a while. Reads must still be answered.
fn fill_disk(cluster: &Cluster, rng: &mut Rng) {
    let (node, mut share, mut cost) = (&cluster.nodes[0], rng.random_range(0.0..1.0), 0);
    eventually("the full disk to refuse a write", || {
        cluster.fill_disk(share);
        (share, cost) = (share * 0.9, cost + 1);
        (node.put("/v1/regions/nowhere", json!({"cost": cost})).status != 200).then_some(())
    });
    pause(rng, 300..1000);
    node.get("/v1/ladders/duel/leaderboard").expect(200);
}

fn pause(rng: &mut Rng, millis: Range<u64>) {
    sleep(Duration::from_millis(rng.random_range(millis)));
}
