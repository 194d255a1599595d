#nullable enable

using System.Threading;
using System.Threading.Tasks;

namespace Evenmatch
{
    public sealed partial class Player
    {
        public async Task<Rooms> GetRoomsAsync(CancellationToken cancel = default) =>
            new Rooms(await GetAsync(Path("players", Id, "rooms"), cancel));

        /// <summary>Forms a party. Friends join it by its code.</summary>
        public async Task<Room> CreatePartyAsync(Wishes? wishes = null, CancellationToken cancel = default) =>
            new Room(await PostAsync("/v1/parties", Json.Object(("wishes", wishes?.ToJson())), cancel,
                async () => (await GetRoomsAsync(cancel)).Json["party"]));

        public async Task<Room> JoinPartyAsync(string code, Wishes? wishes = null, CancellationToken cancel = default) =>
            new Room(await PostAsync("/v1/parties/join", Json.Object(("code", code), ("wishes", wishes?.ToJson())), cancel));

        public async Task<Room> InviteToPartyAsync(string partyId, string player, CancellationToken cancel = default) =>
            new Room(await PostAsync(Path("parties", partyId, "invite"), Json.Object(("player", player)), cancel));

        public Task LeavePartyAsync(string partyId, CancellationToken cancel = default) =>
            PostAsync(Path("parties", partyId, "leave"), default, cancel,
                async () => (await GetRoomsAsync(cancel)).Party?.Id == partyId ? default : Json.Object());

        /// <summary>Queues the party that this player leads. Every member then calls <see cref="WaitForMatchAsync"/>.</summary>
        public async Task<Ticket> QueuePartyAsync(string partyId, string queue, CancellationToken cancel = default)
        {
            async Task<Json> Newest() => (await GetAsync(Path("players", Id), cancel))["ticket"];
            var before = (await Newest())["id"].Text;
            return new Ticket(await PostAsync(Path("parties", partyId, "ticket"), Json.Object(("queue", queue)), cancel,
                async () => await Newest() is var ticket && ticket["id"].Text != before ? ticket : default));
        }

        /// <summary>Challenges a player. If they accept, <see cref="WaitForMatchAsync"/> gives the match.</summary>
        public async Task<Room> ChallengeAsync(string player, string queue, int bestOf = 1, CancellationToken cancel = default) =>
            new Room(await PostAsync("/v1/challenges", Json.Object(("player", player), ("queue", queue), ("best_of", bestOf)), cancel,
                async () => (await GetRoomsAsync(cancel)).Lobby is { Kind: "challenge" } made ? made.Json : default));

        /// <summary>Offers a rematch, or accepts the offer of one.</summary>
        public async Task<Room> RematchAsync(string matchId, bool rated = false, CancellationToken cancel = default) =>
            new Room(await PostAsync(Path("matches", matchId, "rematch"), Json.Object(("rated", rated)), cancel));

        /// <summary>Accepts one of <see cref="Rooms.Invitations"/>.</summary>
        public async Task<Room> AcceptAsync(Room invitation, Wishes? wishes = null, CancellationToken cancel = default) =>
            new Room(await PostAsync(PathOf(invitation, "accept"), Json.Object(("wishes", wishes?.ToJson())), cancel));

        public Task DeclineAsync(Room invitation, CancellationToken cancel = default) =>
            SendAsync("POST", PathOf(invitation, "decline"), default, cancel);

        static string PathOf(Room room, string action) =>
            Path(room.Kind switch { "party" => "parties", "lobby" => "lobbies", _ => "challenges" }, room.Id, action);
    }
}
