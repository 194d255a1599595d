#nullable enable

using System.Collections.Generic;

namespace Evenmatch
{
    /// <summary>What a player states when they queue or join a party. All of it is optional.</summary>
    public sealed class Wishes
    {
        /// <summary>In order of preference.</summary>
        public List<string> Roles { get; } = new List<string>();
        /// <summary>Milliseconds to each region.</summary>
        public Dictionary<string, double> Latency { get; } = new Dictionary<string, double>();
        /// <summary>Each is a bool, a number, a string or a list of strings.</summary>
        public Dictionary<string, object> Attributes { get; } = new Dictionary<string, object>();
        public List<string> Avoid { get; } = new List<string>();
        public List<string> AvoidAsTeammate { get; } = new List<string>();
        /// <summary>The character, hero or deck that they will play.</summary>
        public string? Character { get; set; }
        public string? Region { get; set; }
        public string? Platform { get; set; }
        public bool? Crossplay { get; set; }

        internal Json ToJson(string? player = null) => Json.Object(
            ("id", player), ("roles", Roles), ("latency", Latency), ("attributes", Attributes), ("avoid", Avoid),
            ("avoid_as_teammate", AvoidAsTeammate), ("region", Region), ("platform", Platform), ("crossplay", Crossplay),
            ("character", Character));
    }
}
