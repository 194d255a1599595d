use evenmatch_config::Config;
use evenmatch_terms::Name;

#[test]
fn adopting_version_b_writes_only_the_keys_that_it_changes() {
    let text = "
        [queues.q]
        costs = { wait = 3, spread = 2 }
        [experiments.q]
        rules = { costs = { wait = 1 }, limits = { spread = 300 } }
        decides = 'wait'
        starts = 2030-01-01
        length = '7d'";
    let (config, name) = (Config::parse(text, "f").unwrap(), Name::literal("q"));
    let adopted = config.without_experiment(&name, true).unwrap();
    assert!(adopted.contains("costs = { wait = 1, spread = 2 }"), "{adopted}");
    let version_b = config.experiments[&name].variant(&config.queues[&name]).unwrap();
    assert_eq!(Config::parse(&adopted, "f").unwrap().queues[&name], version_b);
}
