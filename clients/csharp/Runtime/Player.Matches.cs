#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Evenmatch
{
    /// <summary>Asks the player whether they accept a match that has a ready check.</summary>
    public delegate Task<bool> ReadyCheck(Match match);

    public sealed partial class Player
    {
        /// <summary>
        /// Queues alone, and gives the match once it is ready. Cancelling also cancels the ticket.
        /// Without <paramref name="accept"/>, every match is accepted.
        /// </summary>
        /// <exception cref="NoMatchException">The ticket ended first.</exception>
        public async Task<Match> FindMatchAsync(
            string queue, Wishes? wishes = null, ReadyCheck? accept = null, CancellationToken cancel = default)
        {
            cancel.ThrowIfCancellationRequested();
            // Not cancelled halfway, which could leave a ticket that nobody follows.
            var ticket = await QueueAsync(queue, wishes, CancellationToken.None);
            try
            {
                return await FollowAsync(ticket.Id, accept, cancel);
            }
            catch (OperationCanceledException) when (cancel.IsCancellationRequested)
            {
                await CancelAsync(ticket.Id, CancellationToken.None);
                throw;
            }
        }

        /// <summary>
        /// The match that the player has yet to play, once there is one: from a ticket, their party,
        /// a challenge, a rematch, a lobby or a set. It also finds a running match again after a crash.
        /// </summary>
        /// <exception cref="NoMatchException">A ticket ended first.</exception>
        public async Task<Match> WaitForMatchAsync(ReadyCheck? accept = null, CancellationToken cancel = default)
        {
            var after = await NewestPositionAsync(cancel);
            while (true)
            {
                var presence = await GetAsync(Path("players", Id), cancel);
                var (ticket, match) = (new Ticket(presence["ticket"]), new Match(presence["match"]));
                if (ticket.IsActive) return await FollowAsync(ticket.Id, accept, cancel);
                var hasReported = match.Json["reports"].Items.Any(report => report["player"].Text == Id);
                if (match.Status == "ready" && !hasReported) return match;
                after = (await ReadEventsAsync(after, cancel)).Next;
            }
        }

        /// <summary>Queues alone.</summary>
        public async Task<Ticket> QueueAsync(string queue, Wishes? wishes = null, CancellationToken cancel = default)
        {
            var players = new[] { (wishes ?? new Wishes()).ToJson(Id) };
            // With an id, a ticket that is sent twice is queued once.
            var body = Json.Object(("id", Guid.NewGuid().ToString()), ("queue", queue), ("players", players));
            return new Ticket(await PostAsync("/v1/tickets", body, cancel));
        }

        /// <summary>Cancels a ticket. False means that it has its match already.</summary>
        public async Task<bool> CancelAsync(string ticketId, CancellationToken cancel = default)
        {
            try
            {
                await SendAsync("DELETE", Path("tickets", ticketId), default, cancel);
                return true;
            }
            catch (ProblemException refusal) when (refusal.Kind == "too-late")
            {
                return false;
            }
        }

        public async Task<Match> GetMatchAsync(string matchId, CancellationToken cancel = default) =>
            new Match(await GetAsync(Path("matches", matchId), cancel));

        /// <summary>What shows the game server that this player has a seat in the match.</summary>
        public async Task<string> GetJoinTokenAsync(string matchId, CancellationToken cancel = default) =>
            (await GetAsync(Path("matches", matchId, "join-tokens"), cancel))["tokens"].Items[0]["token"].Text ?? "";

        /// <summary>For the host: tells the others where to connect.</summary>
        public Task SetHostAddressAsync(string matchId, string address, CancellationToken cancel = default) =>
            SendAsync("PUT", Path("matches", matchId, "host"), Json.Object(("address", address)), cancel);

        /// <summary>Reports that the team of this player won, or for null a draw.</summary>
        public Task<Settled> ReportWinnerAsync(Match match, string? winner, CancellationToken cancel = default)
        {
            if (winner != null && match.TeamOf(winner) < 0)
                throw new ArgumentException($"{winner} is not in {match.Id}", nameof(winner));
            var ranks = match.Teams.Select(team => winner == null || team.Any(seat => seat.Id == winner) ? 1 : 2);
            return ReportAsync(match.Id, ranks, cancel);
        }

        /// <summary>Reports each team's place, in the match's order of teams. 1 is best.</summary>
        public async Task<Settled> ReportAsync(string matchId, IEnumerable<int> ranks, CancellationToken cancel = default) =>
            new Settled(await PostAsync(Path("matches", matchId, "result"), Json.Object(("ranks", ranks)), cancel));

        async Task<Match> FollowAsync(string ticketId, ReadyCheck? accept, CancellationToken cancel)
        {
            while (true)
            {
                var ticket = new Ticket(await GetAsync($"{Path("tickets", ticketId)}?{Wait}", cancel));
                if (ticket is { Status: "matched", Match: { } ready }) return ready;
                if (!ticket.IsActive) throw new NoMatchException(ticket);
                if (ticket.Match is { Status: "proposed" } match && match.Json["accepted"].Items.All(id => id.Text != Id))
                    await AnswerAsync(match, accept == null || await UnlessCancelled(accept(match), cancel), cancel);
            }
        }

        async Task AnswerAsync(Match match, bool accepts, CancellationToken cancel)
        {
            try
            {
                await PostAsync(Path("matches", match.Id, accepts ? "accept" : "decline"), Json.Object(), cancel);
            }
            catch (ProblemException refusal) when (refusal.Kind == "wrong-match-status")
            {
                // The match has fallen apart meanwhile, and the ticket says what comes next.
            }
        }

        // The player may never answer a dialog that cancelling has closed.
        static async Task<bool> UnlessCancelled(Task<bool> answer, CancellationToken cancel)
        {
            var cancelled = new TaskCompletionSource<bool>();
            using (cancel.Register(() => cancelled.TrySetCanceled(cancel)))
                return await await Task.WhenAny(answer, cancelled.Task);
        }
    }
}
