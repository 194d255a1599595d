#nullable enable

using System;
using System.Threading;
using System.Threading.Tasks;

namespace Evenmatch
{
    /// <summary>A player's token, renewed when the server refuses it. A device's clock may be wrong.</summary>
    sealed class Session
    {
        readonly Connection connection;
        // From the last grant, gives the next: an object with a player and a token.
        readonly Func<Json, CancellationToken, Task<Json>> renew;
        readonly SemaphoreSlim renewing = new SemaphoreSlim(1);
        Json grant;

        public Session(Connection connection, Func<Json, CancellationToken, Task<Json>> renew) =>
            (this.connection, this.renew) = (connection, renew);

        public string Player => grant["player"].Text ?? "";

        public static Session ByLogin(Connection connection, Func<Task<Proof>> prove) =>
            new Session(connection, async (last, cancel) =>
            {
                if (last["refresh_token"].Text is { } token)
                {
                    try
                    {
                        var body = Json.Object(("refresh_token", token));
                        return await connection.SendAsync("POST", "/v1/login/refresh", body, null, cancel);
                    }
                    catch (ProblemException refusal) when (refusal.Status == 401)
                    {
                        // The login has ended, so it takes a new proof.
                    }
                }
                return await connection.SendAsync("POST", "/v1/login", (await prove()).Json, null, cancel);
            });

        public async Task<Json> SendAsync(string method, string path, Json body, CancellationToken cancel)
        {
            var token = grant["token"].Text ?? await ReplaceAsync(null, cancel);
            try
            {
                return await connection.SendAsync(method, path, body, token, cancel);
            }
            catch (ProblemException refusal) when (refusal.Status == 401)
            {
                return await connection.SendAsync(method, path, body, await ReplaceAsync(token, cancel), cancel);
            }
        }

        // Requests that are refused together share one renewal.
        async Task<string?> ReplaceAsync(string? refused, CancellationToken cancel)
        {
            await renewing.WaitAsync(cancel);
            try
            {
                if (grant["token"].Text == refused) grant = await renew(grant, cancel);
                return grant["token"].Text;
            }
            finally
            {
                renewing.Release();
            }
        }
    }
}
