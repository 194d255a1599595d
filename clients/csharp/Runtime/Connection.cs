#nullable enable

using System;
using System.IO;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Evenmatch
{
    public sealed class ConnectionOptions
    {
        /// <summary>How long to try again while the server is away or busy.</summary>
        public TimeSpan RetryFor { get; set; } = TimeSpan.FromMinutes(1);

        /// <summary>Sends the requests, in place of the platform's own handler.</summary>
        public HttpMessageHandler? Handler { get; set; }
    }

    /// <summary>A request that the server, or a proxy in front of it, refused.</summary>
    public sealed class ProblemException : Exception
    {
        internal ProblemException(int status, Json problem)
            : base(problem["detail"].Text ?? $"the answer was {status}") => (Status, Problem) = (status, problem);

        /// <summary>The HTTP status.</summary>
        public int Status { get; }

        /// <summary>The whole document, with fields such as <c>ticket_id</c>. A proxy's refusal has none.</summary>
        public Json Problem { get; }

        /// <summary>The last part of the problem's type, such as <c>already-queued</c>.</summary>
        public string? Kind => Problem["type"].Text?.Split(':')[^1];

        /// <summary>The time after which the request may succeed, or zero.</summary>
        public TimeSpan RetryAfter => TimeSpan.FromSeconds(Problem["retry_after"].Number ?? 0);
    }

    /// <summary>HTTP: JSON in and out, refusals as exceptions, and retries.</summary>
    sealed class Connection : IDisposable
    {
        const double FirstPauseSeconds = 0.25;
        const double LongestPauseSeconds = 5;

        readonly HttpClient http;
        readonly string url;
        readonly TimeSpan retryFor;
        readonly CancellationTokenSource disposed = new CancellationTokenSource();

        static Connection()
        {
            // Unity's runtime allows two connections to a host, which two long polls would use up.
#pragma warning disable SYSLIB0014
            ServicePointManager.DefaultConnectionLimit = Math.Max(ServicePointManager.DefaultConnectionLimit, 16);
#pragma warning restore SYSLIB0014
        }

        public Connection(string url, ConnectionOptions? options)
        {
            options ??= new ConnectionOptions();
            (this.url, retryFor) = (url.TrimEnd('/'), options.RetryFor);
            http = options.Handler == null ? new HttpClient() : new HttpClient(options.Handler, disposeHandler: false);
            // Longer than a long poll, so only a connection that has died reaches it.
            http.Timeout = TimeSpan.FromSeconds(40);
        }

        public void Dispose()
        {
            disposed.Cancel();
            http.Dispose();
        }

        /// <summary>
        /// Runs <paramref name="attempt"/> until it is answered. After an outage it is told that
        /// its last request may have had its effect.
        /// </summary>
        public async Task<Json> RetryAsync(Func<bool, Task<Json>> attempt, bool mayRepeat, CancellationToken cancel)
        {
            using var stop = CancellationTokenSource.CreateLinkedTokenSource(cancel, disposed.Token);
            var (longest, left, isInDoubt) = (FirstPauseSeconds, retryFor, false);
            // Devices pause for different times, so that they do not all come back at once.
            var random = new Random(Guid.NewGuid().GetHashCode());
            while (true)
            {
                var pause = TimeSpan.FromSeconds(longest * (1 + random.NextDouble()) / 2);
                try
                {
                    return await attempt(isInDoubt);
                }
                catch (Exception error) when (IsRateLimit(error) || (mayRepeat && IsOutage(error)))
                {
                    pause += (error as ProblemException)?.RetryAfter ?? TimeSpan.Zero;
                    if (pause > left) throw;
                    isInDoubt |= IsOutage(error);
                }
                await Task.Delay(pause, stop.Token);
                (longest, left) = (Math.Min(longest * 2, LongestPauseSeconds), left - pause);
            }
        }

        public async Task<Json> SendAsync(string method, string path, Json body, string? token, CancellationToken cancel)
        {
            using var stop = CancellationTokenSource.CreateLinkedTokenSource(cancel, disposed.Token);
            using var request = new HttpRequestMessage(new HttpMethod(method), url + path);
            if (token != null) request.Headers.Authorization = new AuthenticationHeaderValue("Bearer", token);
            if (!body.IsNull) request.Content = new StringContent(body.ToString(), Encoding.UTF8, "application/json");
            try
            {
                stop.Token.ThrowIfCancellationRequested();
                using var response = await http.SendAsync(request, stop.Token);
                var text = await response.Content.ReadAsStringAsync();
                if (response.IsSuccessStatusCode) return text == "" ? default : Json.Parse(text);
                var isOurs = response.Content.Headers.ContentType?.MediaType == "application/problem+json";
                throw new ProblemException((int)response.StatusCode, isOurs ? Json.Parse(text) : default);
            }
            // Runtimes differ in what they throw for a timeout, a broken connection and a cancelled call.
            catch (Exception error) when (error is OperationCanceledException or IOException or WebException
                or HttpRequestException or ObjectDisposedException)
            {
                stop.Token.ThrowIfCancellationRequested();
                throw new HttpRequestException($"no answer from {url}: {error.Message}", error);
            }
        }

        static bool IsOutage(Exception error) =>
            error is HttpRequestException or ProblemException { Status: >= 502 and <= 504 };

        // A cooldown is also a 429, but one that the player has to be told of.
        static bool IsRateLimit(Exception error) => error is ProblemException { Status: 429, Kind: not "cooling-down" };
    }
}
