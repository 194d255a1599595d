// The C# client against a real server. test_csharp.py starts one, and names the story to run.

using System.Collections.Concurrent;
using System.Globalization;
using System.Runtime.CompilerServices;
using Evenmatch;

var url = Environment.GetEnvironmentVariable("EVENMATCH_URL")!;
using var patience = new CancellationTokenSource(TimeSpan.FromMinutes(3));
Func<Task> story = args[0] switch
{
    "restart" => APartyGetsItsMatchAcrossRestarts,
    "lost-answers" => LostAnswersDoNothingTwice,
    "refusals" => RefusalsAndCancelling,
    "json" => JsonSurvivesARoundTrip,
    _ => throw new ArgumentException(args[0]),
};
await story().WaitAsync(patience.Token);

async Task APartyGetsItsMatchAcrossRestarts()
{
    var (ana, bo, cy, di) = (await Guest(), await Guest(), await Guest(), await Guest());
    var heard = Task.Run(async () =>
    {
        var types = new List<string>();
        await foreach (var news in bo.EventsAsync())
        {
            types.Add(news.Change ?? news.Type);
            if (news.Type == "match.finished") break;
        }
        return types;
    });
    var party = await ana.CreatePartyAsync(new Wishes { Roles = { "tank" } });
    await bo.JoinPartyAsync(party.Code.ToLower(), new Wishes { Roles = { "healer" } });
    var asked = 0;
    Task<bool> Accept(Match match) => Task.FromResult(Interlocked.Increment(ref asked) > 0);
    var waits = new List<Task<Match>> { bo.WaitForMatchAsync(Accept) };
    await ana.QueuePartyAsync(party.Id, "duo");
    waits.Add(ana.WaitForMatchAsync(Accept));

    // These two queue while the server is down, and find their tokens ended when it is back.
    await Ask("restart, and end every token");
    waits.Add(cy.FindMatchAsync("duo", accept: Accept));
    waits.Add(di.FindMatchAsync("duo", accept: async match =>
    {
        await Ask("restart");
        return await Accept(match);
    }));
    var matches = await Task.WhenAll(waits);
    var match = matches[0];
    Check(asked == 4 && matches.All(one => one.Id == match.Id && one.Status == "ready"));
    Check(match.TeamOf(ana.Id) == match.TeamOf(bo.Id) && match.TeamOf(cy.Id) == 1 - match.TeamOf(ana.Id));
    Check(match.Teams[match.TeamOf(bo.Id)].Single(seat => seat.Id == bo.Id).Role == "healer");

    Check((await ana.ReportWinnerAsync(match, ana.Id)).Status == "pending");
    Check((await cy.ReportWinnerAsync(match, ana.Id)).Status == "finished");
    Check(await bo.GetStandingAsync("duo") is { Wins: 1, Games: 1 });
    var once = new[] { "joined", "ticket.queued", "match.proposed", "match.ready", "match.finished" };
    Check((await heard).Where(once.Contains).SequenceEqual(once));
    Check((await bo.GetRoomsAsync()).Party!.Members.SequenceEqual(new[] { ana.Id, bo.Id }));
}

async Task LostAnswersDoNothingTwice()
{
    var (ana, bo) = (await Guest(new LosesFirstAnswers()), await Guest(new LosesFirstAnswers()));
    var party = await ana.CreatePartyAsync();
    await ana.InviteToPartyAsync(party.Id, bo.Id);
    await bo.AcceptAsync((await bo.GetRoomsAsync()).Invitations.Single());
    Check(await ana.CancelAsync((await ana.QueuePartyAsync(party.Id, "duo")).Id));
    await bo.LeavePartyAsync(party.Id);
    await ana.LeavePartyAsync(party.Id);

    var match = (await Task.WhenAll(ana.FindMatchAsync("duel"), bo.FindMatchAsync("duel")))[0];
    Check((await ana.GetJoinTokenAsync(match.Id)).Split('.').Length == 3);
    Check((await bo.ReportWinnerAsync(match, ana.Id)).Status == "finished");
    await ana.RematchAsync(match.Id);
    var next = ana.WaitForMatchAsync();
    await bo.RematchAsync(match.Id);
    await bo.ReportWinnerAsync(await next, ana.Id);

    var challenge = await ana.ChallengeAsync(bo.Id, "duel", bestOf: 3);
    await bo.AcceptAsync(challenge);
    Check((await ana.WaitForMatchAsync()).Json["set"]["best_of"].Number == 3);
    Check((await ana.GetStandingAsync("duel"))!.Games == 1);
    Check((await ana.GetLeaderboardAsync("duel"))[0].Id == ana.Id);
}

async Task RefusalsAndCancelling()
{
    var (ana, bo) = (await Guest(), await Guest());
    Check(await ana.GetStandingAsync("duel") == null);
    var invalid = await Throws<ProblemException>(ana.QueueAsync("dual"));
    Check(invalid is { Status: 422, Kind: "invalid" } && invalid.Message.Contains("duel"));
    Check((await Throws<ProblemException>(Player.LogInAsync(url, Proof.Guest("short")))).Status == 422);

    using var stop = new CancellationTokenSource();
    var search = ana.FindMatchAsync("duel", cancel: stop.Token);
    stop.Cancel();
    await Throws<OperationCanceledException>(search);
    Check((await ana.SendAsync("GET", $"/v1/players/{ana.Id}"))["ticket"]["status"].Text == "cancelled");

    search = ana.FindMatchAsync("duel");
    var declined = await Throws<NoMatchException>(bo.FindMatchAsync("duel", accept: _ => Task.FromResult(false)));
    Check(declined.Ticket.ReasonCode == "declined");
    var cooldown = await Throws<ProblemException>(bo.QueueAsync("duel"));
    Check(cooldown.Kind == "cooling-down" && cooldown.RetryAfter > TimeSpan.Zero);
    ana.Dispose();
    await Throws<OperationCanceledException>(search);
}

async Task JsonSurvivesARoundTrip()
{
    var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
    commas.NumberFormat.NumberDecimalSeparator = ",";
    CultureInfo.CurrentCulture = commas;
    const string text = "수달 \"\\/\n\u0001😀";
    var written = Json.Object(("text", text), ("list", new object?[] { 0.1f, -1e-7, 3L, true, null }), ("none", null)).ToString();
    Check(System.Text.Json.Nodes.JsonNode.Parse(written)!["text"]!.ToString() == text);
    Check(Json.Parse(written)["list"].ToString() == "[0.1,-1E-07,3,true,null]");
    Check(Json.Parse($" {System.Text.Json.JsonSerializer.Serialize(text)} ").Text == text);
    foreach (var broken in new[] { "", "[1,]", "{\"a\" 1}", "\"\\u12", "\"\\x\"", "1 2", "<html>", new string('[', 99_999) })
        await Throws<FormatException>(Task.Run(() => Json.Parse(broken)));
}

Task<Player> Guest(HttpMessageHandler? handler = null) =>
    Player.LogInAsync(url, Proof.Guest(Proof.NewGuestSecret()), new ConnectionOptions { Handler = handler });

// Returns once the server is down.
static Task Ask(string request)
{
    Console.WriteLine(request);
    return Task.Run(Console.ReadLine);
}

static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
{
    if (!holds) throw new Exception($"not true: {claim}");
}

static async Task<T> Throws<T>(Task task) where T : Exception
{
    try
    {
        await task;
    }
    catch (T error)
    {
        return error;
    }
    throw new Exception($"no {typeof(T).Name} was thrown");
}

/// <summary>The first write to each address reaches the server, but its answer is lost.</summary>
class LosesFirstAnswers() : DelegatingHandler(new HttpClientHandler())
{
    readonly ConcurrentDictionary<Uri, bool> seen = new();

    protected override async Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancel)
    {
        var response = await base.SendAsync(request, cancel);
        var isLost = request.Method != HttpMethod.Get && seen.TryAdd(request.RequestUri!, true);
        return isLost ? throw new HttpRequestException("the connection was reset") : response;
    }
}
