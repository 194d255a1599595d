// Queues two players, waits for their match, and reports who won. Start `evenmatch serve`, then,
// with .NET 10:
//
//     dotnet run examples/duel.cs

#:property PublishAot=false

using System.Net.Http.Json;
using System.Text.Json.Nodes;

var url = Environment.GetEnvironmentVariable("EVENMATCH_URL") ?? "http://127.0.0.1:7700";
using var http = new HttpClient { BaseAddress = new Uri(url) };
if (Environment.GetEnvironmentVariable("EVENMATCH_API_KEY") is { Length: > 0 } key)
    http.DefaultRequestHeaders.Authorization = new("Bearer", key);

// A ticket that states no rating uses the stored one.
var ticket = await Call<Ticket>("/v1/tickets", new { queue = "duel", players = new[] { new Player("ana") } });
await Call<Ticket>("/v1/tickets", new { queue = "duel", players = new[] { new Player("bo") } });

while (ticket.Status == "waiting")
    ticket = await Call<Ticket>($"/v1/tickets/{ticket.Id}?wait=30s");
if (ticket is not { Status: "matched", Match: { } match })
    throw new InvalidOperationException($"the ticket is {ticket.Status}");

// Ranks go in the match's order of teams. Ana wins.
var ranks = match.Teams.Select(team => team.Players[0].Id == "ana" ? 1 : 2);
var result = await Call<Result>($"/v1/matches/{match.Id}/result", new { ranks });

foreach (var (id, rating) in result.Changes)
    Console.WriteLine($"{id}: {rating.Before:F0} -> {rating.After:F0}");

// A POST if there is a body, and otherwise a GET.
async Task<T> Call<T>(string path, object? body = null)
{
    using var response = await (body is null ? http.GetAsync(path) : http.PostAsJsonAsync(path, body));
    if (response.IsSuccessStatusCode)
        return (await response.Content.ReadFromJsonAsync<T>())!;
    var problem = await response.Content.ReadFromJsonAsync<JsonObject>();
    throw new HttpRequestException((string?)problem?["detail"], null, response.StatusCode);
}

record Player(string Id);
record Team(Player[] Players);
record Match(string Id, Team[] Teams);
record Ticket(string Id, string Status, Match? Match);
record Movement(double Before, double After);
record Change(string Id, Movement Rating);
record Result(Change[] Changes);
