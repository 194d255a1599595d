#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Evenmatch
{
    /// <summary>
    /// A player who has logged in. A refusal throws <see cref="ProblemException"/>, and a server
    /// that stays away <see cref="System.Net.Http.HttpRequestException"/>.
    /// </summary>
    public sealed partial class Player : IDisposable
    {
        // Short enough for the idle timeouts of common proxies.
        const string Wait = "wait=25s";

        readonly Connection connection;
        readonly Session session;
        long position;

        Player(Connection connection, Session session) => (this.connection, this.session) = (connection, session);

        public string Id => session.Player;

        public static Task<Player> LogInAsync(
            string url, Proof proof, ConnectionOptions? options = null, CancellationToken cancel = default) =>
            LogInAsync(url, () => Task.FromResult(proof), options, cancel);

        /// <summary>For a proof that expires. <paramref name="prove"/> is called again when the login has ended.</summary>
        public static Task<Player> LogInAsync(
            string url, Func<Task<Proof>> prove, ConnectionOptions? options = null, CancellationToken cancel = default)
        {
            var connection = new Connection(url, options);
            return new Player(connection, Session.ByLogin(connection, prove)).StartAsync(cancel);
        }

        /// <summary>For a game whose backend hands out tokens. <paramref name="getToken"/> is called again when one expires.</summary>
        public static Task<Player> ConnectAsync(
            string url, string player, Func<Task<string>> getToken, ConnectionOptions? options = null,
            CancellationToken cancel = default)
        {
            var connection = new Connection(url, options);
            var session = new Session(connection, async (_, _) => Json.Object(("player", player), ("token", await getToken())));
            return new Player(connection, session).StartAsync(cancel);
        }

        async Task<Player> StartAsync(CancellationToken cancel)
        {
            try
            {
                position = await NewestPositionAsync(cancel);
                return this;
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>Ends every wait. It neither cancels a ticket nor leaves a party.</summary>
        public void Dispose() => connection.Dispose();

        /// <summary>Lets another identity log in as this player, so that a guest keeps their rank.</summary>
        public Task LinkAsync(Proof proof, CancellationToken cancel = default) =>
            PostAsync(Path("players", Id, "links"), proof.Json, cancel);

        /// <summary>The player's rank, or null before their first game.</summary>
        public async Task<Standing?> GetStandingAsync(string ladder, CancellationToken cancel = default)
        {
            try
            {
                return new Standing(await GetAsync(Path("ladders", ladder, "players", Id), cancel));
            }
            catch (ProblemException refusal) when (refusal.Kind == "not-found")
            {
                return null;
            }
        }

        /// <summary>The best players, best first.</summary>
        public async Task<IReadOnlyList<Standing>> GetLeaderboardAsync(
            string ladder, int limit = 20, CancellationToken cancel = default)
        {
            var page = await GetAsync($"{Path("ladders", ladder, "leaderboard")}?limit={limit}", cancel);
            return page["players"].Items.Select(player => new Standing(player)).ToList();
        }

        /// <summary>
        /// The player's events since the login, in order and once each. A second loop goes on where
        /// the first stopped. Following them keeps the player's place in a party.
        /// </summary>
        public async IAsyncEnumerable<PlayerEvent> EventsAsync([EnumeratorCancellation] CancellationToken cancel = default)
        {
            while (true)
            {
                var (events, next) = await ReadEventsAsync(position, cancel);
                foreach (var news in events)
                {
                    position = news.Position;
                    yield return news;
                }
                position = next;
            }
        }

        /// <summary>Calls any route with the player's token. A POST whose answer is lost is not sent again.</summary>
        public Task<Json> SendAsync(string method, string path, Json body = default, CancellationToken cancel = default) =>
            connection.RetryAsync(_ => session.SendAsync(method, path, body, cancel), method != "POST", cancel);

        Task<Json> GetAsync(string path, CancellationToken cancel) => SendAsync("GET", path, default, cancel);

        // A POST that is sent again if its answer is lost. Unless a second copy is harmless,
        // findEffect must look for what the first did, and give null if it did nothing.
        Task<Json> PostAsync(string path, Json body, CancellationToken cancel, Func<Task<Json>>? findEffect = null) =>
            connection.RetryAsync(async isInDoubt =>
            {
                var effect = isInDoubt && findEffect != null ? await findEffect() : default;
                return effect.IsNull ? await session.SendAsync("POST", path, body, cancel) : effect;
            }, mayRepeat: true, cancel);

        async Task<long> NewestPositionAsync(CancellationToken cancel) =>
            (long)((await GetAsync("/v1/events?limit=1", cancel))["head"].Number ?? 0);

        async Task<(IEnumerable<PlayerEvent> Events, long Next)> ReadEventsAsync(long after, CancellationToken cancel)
        {
            var page = await GetAsync($"/v1/events?after={after}&{Wait}", cancel);
            return (page["events"].Items.Select(news => new PlayerEvent(news)), (long)(page["next"].Number ?? after));
        }

        static string Path(params string[] parts) => "/v1/" + string.Join("/", parts.Select(Uri.EscapeDataString));
    }
}
