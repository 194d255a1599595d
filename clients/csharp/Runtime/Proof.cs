#nullable enable

using System;
using System.Security.Cryptography;

namespace Evenmatch
{
    /// <summary>What shows who a player is. The server's config says which kinds it takes.</summary>
    public sealed class Proof
    {
        internal readonly Json Json;

        Proof(string provider, string field, string proof) => Json = Json.Object(("provider", provider), (field, proof));

        /// <summary>The same secret is always the same guest.</summary>
        public static Proof Guest(string secret) => new Proof("guest", "secret", secret);

        /// <summary>The ticket from <c>GetAuthTicketForWebApi("evenmatch")</c>.</summary>
        public static Proof Steam(byte[] ticket) => new Proof("steam", "ticket", Hexadecimal(ticket));

        /// <summary>A JWT from one of the config's <c>login.issuers</c>.</summary>
        public static Proof Jwt(string issuer, string token) => new Proof(issuer, "token", token);

        /// <summary>A secret for a new guest. Keep it on the device.</summary>
        public static string NewGuestSecret()
        {
            var bytes = new byte[16];
            using var random = RandomNumberGenerator.Create();
            random.GetBytes(bytes);
            return Hexadecimal(bytes);
        }

        static string Hexadecimal(byte[] bytes) => BitConverter.ToString(bytes).Replace("-", "");
    }
}
