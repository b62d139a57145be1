// Code whose results turn on C#'s own rules. Tests are generated for it, and the real runtime judges them.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Shop.Orders;

public enum Tier { Basic, Silver = 5, Gold }

[Flags]
public enum Rights { None = 0, Read = 1, Write = 2 }

public interface IAudit { void Note(string text); }

public class OutOfStockException(string sku) : InvalidOperationException($"No {sku} left");

public readonly record struct Money(decimal Amount, string Currency)
{
    public static Money operator +(Money left, Money right) => new(left.Amount + right.Amount, left.Currency);
    public static implicit operator Money(int amount) => new(amount, "EUR");
    public Money Raised() => Plus(5);
    private Money Plus(Money other) => other + this;
    public Money Twice() => this + this;
    public bool IsSame(Money other) => this == other;
}

public class Line
{
    public required string Sku { get; init; }
    public event Action? Changed;
    public void Touch() => Changed?.Invoke();
    public Line Doubled() => new() { Sku = Sku, Quantity = Quantity * 2 };
    public int Quantity { get; set; }
    public decimal Price { get; set; }
}

public class Cart(IAudit audit)
{
    private readonly List<Line> _lines = [];
    public int Count => _lines.Count;
    public decimal Total => _lines.Sum(line => line.Price * line.Quantity);

    public void Add(Line line)
    {
        ArgumentNullException.ThrowIfNull(line);
        if (line.Quantity > 100) throw new OutOfStockException(line.Sku);
        if (line.Quantity <= 0) throw new ArgumentOutOfRangeException(nameof(line), "Too few");
        _lines.Add(line);
    }

    public void Close() => audit.Note("closed");

    public async Task<int> CountAsync(int most, CancellationToken token)
    {
        token.ThrowIfCancellationRequested();
        await Task.Yield();
        return most < 0 ? throw new ArgumentException("Negative") : Math.Min(most, Count);
    }
}

partial class Inner { public static int Next(int value) => value > 1 ? 0 : 1; }

public static class Sums
{
    public static int Share(int total, int people) => (total - 9) / people + (total - 9) % people;
    public static int Area(int width, int height) => width * height;
    public static long Widened(int size) => size * 2_000_000_000L >> 1;
    public static byte Stepped(byte level) { level += 255; return level; }
    public static uint Mixed(uint seed) => unchecked(seed * 2654435761u) >> 7;
    public static double Half(double value) => value / 4 + 1 / 2;
    public static float Third(float value) => value / 3;
    public static double Rounded(double value) => Math.Round(value) + Math.Round(value / 3, 2);
    public static decimal Tax(decimal net) => net >= 99.5m ? Math.Round(net / 3, 2, MidpointRounding.AwayFromZero) : net * 0.2m;
    public static int Pick(long value) => 1;
    public static int Pick(string? value) => value is null ? 2 : 3;
    public static int Pick(int value) => 4;
    public static int Next(int? value) => value.HasValue ? value.Value + 1 : -1;
    public static T Either<T>(bool first, T one, T other) => first ? one : other;
    public static (int Low, long High) Ends(int[] values) => (values.Min(), values.Max());
    public static void Swap(ref int left, ref int right) => (left, right) = (right, left);
    public static bool TryHalve(int value, out int half) { half = value / 2; return value % 2 == 0; }
    public static int Apply(Func<int, int, int> step, params int[] values) => values.Aggregate(1, step);
    public static Tier Up(Tier tier) => tier switch { Tier.Basic => Tier.Silver, Tier.Silver => tier + 1, _ => throw new NotSupportedException() };
    public static bool CanWrite(Rights rights) => ((rights | Rights.Read) & Rights.Write) != 0;
    public static DateTime Due(DateTime day, TimeSpan grace) => grace > TimeSpan.FromHours(1) ? day.AddMonths(1) : day + grace;
}

public static class Texts
{
    public static int Port(string text) => int.Parse(text);
    public static int OrZero(string? text) => int.TryParse(text, out var value) ? value : 0;
    public static string Initial(string name) => name.Substring(0, 1).ToUpperInvariant() + name[^1] + name.Length;
    public static string Price(double value) => value.ToString("F2", CultureInfo.InvariantCulture);
    public static string Local(double value) => $"{value / 4}";
    public static char Shift(char letter) => letter is >= 'a' and < 'z' ? (char)(letter + 1) : letter;
    public static string[] Words(string text) => text.Split(',', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);

    public static bool IsSku(string text) => Regex.IsMatch(text, @"^(?<kind>[A-Z]{2})-\d+\z");

    public static string Slug(string title)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(title);
        var slug = new StringBuilder();
        foreach (var letter in title) slug.Append(char.IsLetterOrDigit(letter) ? char.ToLowerInvariant(letter) : '-');
        return slug.ToString().Trim('-');
    }

    public static int Safely(string text)
    {
        try { return checked(int.Parse(text) * 1_000_000_000); }
        catch (ArithmeticException) { return -1; }
        catch (FormatException) { return -2; }
    }
}

public static class Lists
{
    public static double Mean(IReadOnlyList<int> values) => values.Average();
    public static List<double> Padded(List<double> values) { values.Add(1); return values.Select(one => one / 2).ToList(); }
    public static IEnumerable<int> Odd(IEnumerable<int> values) => values.Where(one => one % 2 == 1).OrderByDescending(one => one);
    public static HashSet<string> Tags(string[] tags) => new(tags.Append("ABC"), StringComparer.OrdinalIgnoreCase);
    public static int Stock(Dictionary<string, int> stock, string sku) => stock[sku];

    public static IEnumerable<int> Upto(int count)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        for (var at = 0; at < count; at++) yield return at * at;
    }

    public static Dictionary<char, int> Counts(string text)
    {
        var counts = new Dictionary<char, int>();
        foreach (var letter in text) counts[letter] = counts.TryGetValue(letter, out var seen) ? seen + 1 : 1;
        return counts;
    }
}
