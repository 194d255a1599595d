#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Evenmatch
{
    /// <summary>Something that the server sent. Its common fields are properties.</summary>
    public abstract class View
    {
        private protected View(Json json) => Json = json;

        /// <summary>Every field, as the server's /openapi.json describes them.</summary>
        public Json Json { get; }

        public override string ToString() => Json.ToString();

        private protected string Text(string name) => Json[name].Text ?? "";
        private protected int? Integer(string name) => (int?)Json[name].Number;
        private protected Match? MatchIfAny => Json["match"].IsNull ? null : new Match(Json["match"]);
        private protected List<T> ListOf<T>(string name, Func<Json, T> view) => Json[name].Items.Select(view).ToList();
    }

    public sealed class Ticket : View
    {
        internal Ticket(Json json) : base(json) { }

        public string Id => Text("id");
        /// <summary>waiting, proposed, matched, cancelled or expired.</summary>
        public string Status => Text("status");
        /// <summary>Seconds that it can expect to wait in all, if the queue can say.</summary>
        public double? EstimatedWait => Json["estimated_wait"].Number;
        /// <summary>Why it ended with no match, such as timed_out or party_changed.</summary>
        public string? ReasonCode => Json["reason_code"].Text;
        public Match? Match => MatchIfAny;

        internal bool IsActive => Status is "waiting" or "proposed";
    }

    public sealed class Match : View
    {
        internal Match(Json json) : base(json) { }

        public string Id => Text("id");
        public string Queue => Text("queue");
        /// <summary>proposed, allocating, ready, disputed, finished or aborted.</summary>
        public string Status => Text("status");
        public string? Region => Json["region"].Text;
        /// <summary>In a ready check, when the time to accept is up.</summary>
        public DateTimeOffset? Deadline =>
            Json["deadline"].Text is { } time ? DateTimeOffset.Parse(time, CultureInfo.InvariantCulture) : (DateTimeOffset?)null;
        public IReadOnlyList<IReadOnlyList<Seat>> Teams =>
            ListOf<IReadOnlyList<Seat>>("teams", team => team["players"].Items.Select(seat => new Seat(seat)).ToList());
        /// <summary>The game server's address, or the one that a hosting player has given.</summary>
        public string? Address => Json["server"]["address"].Text ?? Json["host"]["address"].Text;
        /// <summary>The player who hosts it, in a queue whose matches are hosted by players.</summary>
        public string? Host => Json["host"]["player"].Text;

        /// <summary>The index of a player's team, or -1.</summary>
        public int TeamOf(string player) => Teams.ToList().FindIndex(team => team.Any(seat => seat.Id == player));
    }

    public sealed class Seat : View
    {
        internal Seat(Json json) : base(json) { }

        public string Id => Text("id");
        public string? Role => Json["role"].Text;
    }

    /// <summary>A party, a lobby or a challenge.</summary>
    public sealed class Room : View
    {
        internal Room(Json json) : base(json) { }

        public string Id => Text("id");
        /// <summary>party, lobby or challenge.</summary>
        public string Kind => Text("kind");
        /// <summary>open, started, declined, expired or closed.</summary>
        public string Status => Text("status");
        /// <summary>What lets a friend join. It is empty for anyone but a member.</summary>
        public string Code => Text("code");
        public string Leader => Text("leader");
        public IReadOnlyList<string> Members => ListOf("members", member => member["id"].Text ?? "");
    }

    /// <summary>The rooms that a player is in, and those to which they are invited.</summary>
    public sealed class Rooms : View
    {
        internal Rooms(Json json) : base(json) { }

        public Room? Party => Json["party"].IsNull ? null : new Room(Json["party"]);
        /// <summary>Their lobby, or the challenge that they have made.</summary>
        public Room? Lobby => Json["lobby"].IsNull ? null : new Room(Json["lobby"]);
        public IReadOnlyList<Room> Invitations => ListOf("invitations", room => new Room(room));
    }

    /// <summary>What came of a report.</summary>
    public sealed class Settled : View
    {
        internal Settled(Json json) : base(json) { }

        /// <summary>finished, pending or disputed.</summary>
        public string Status => Text("status");
        /// <summary>The points that the player won or lost, once the result counts.</summary>
        public int? Points => (int?)Json["changes"].Items.FirstOrDefault()["rank"]["points"].Number;
    }

    /// <summary>A player on a ladder. The parts of the rank are null during placement.</summary>
    public sealed class Standing : View
    {
        internal Standing(Json json) : base(json) { }

        public string Id => Text("id");
        public string? Tier => Json["tier"].Text;
        public int? Division => Integer("division");
        public int? Points => Integer("points");
        public int? Position => Integer("position");
        public int Games => Integer("games") ?? 0;
        public int Wins => Integer("wins") ?? 0;
        public int Losses => Integer("losses") ?? 0;
    }

    /// <summary>Something that happened to a player. Which fields it has depends on its type.</summary>
    public sealed class PlayerEvent : View
    {
        internal PlayerEvent(Json json) : base(json) { }

        public long Position => (long)(Json["position"].Number ?? 0);
        /// <summary>Such as match.ready, match.reported or party.changed.</summary>
        public string Type => Text("type");
        public Match? Match => MatchIfAny;
        /// <summary>For a room's event, what changed, such as invited or joined.</summary>
        public string? Change => Json["change"].Text;
        public string? RoomId => Change == null ? null : Json["id"].Text;
        /// <summary>Who acted, or to whom the change happened.</summary>
        public string? Player => Json["player"].Text;
    }

    /// <summary>A ticket ended with no match. Its status and reason code say why.</summary>
    public sealed class NoMatchException : Exception
    {
        internal NoMatchException(Ticket ticket)
            : base(ticket.Json["reason"].Text ?? $"the ticket is {ticket.Status}") => Ticket = ticket;

        public Ticket Ticket { get; }
    }
}
