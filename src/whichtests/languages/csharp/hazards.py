"""How C# code takes risks with security or with concurrency."""

from whichtests.languages.vocabulary import names, prefixes
from whichtests.model.behaviours.hazards import Hazards

HAZARDS = Hazards(
    requests=prefixes("""
        Request.Query Request.Form Request.Headers Request.Cookies Request.Body Request.RouteValues
        context.Request ctx.Request httpContext.Request HttpContext.Request
    """),
    path_cleaners=names("GetFileName GetFileNameWithoutExtension GetExtension"),
    raw_markup=names("Raw Content HtmlString MarkupString"),
    loaders=prefixes("BinaryFormatter.Deserialize SoapFormatter.Deserialize NetDataContractSerializer.Deserialize"),
    token_readers=prefixes("JwtSecurityTokenHandler.ValidateToken JsonWebTokenHandler.ValidateTokenAsync"),
    token_writers=prefixes("JwtSecurityTokenHandler.WriteToken JsonWebTokenHandler.CreateToken"),
    blind_readers=prefixes("JwtSecurityTokenHandler.ReadJwtToken JsonWebTokenHandler.ReadJsonWebToken"),
    guessable=prefixes("Random"),
    fast_hashes=prefixes("MD5 SHA1 SHA256 SHA512"),
    unsafe_options={("RequireSignedTokens", False): "signature"},
    blocking=prefixes("Thread.Sleep Task.WaitAll Task.WaitAny SemaphoreSlim.Wait"),
    spawners=names("Run StartNew"),
    joiners=prefixes("Task.WhenAll"),
    settlers=(),
    timers={"Timer": 2},
    repeaters=names("Timer"),
    timer_stoppers=frozenset(),
    deadlines=prefixes("CancellationTokenSource.CancelAfter Task.WaitAsync"),
    plain_locks=prefixes("SemaphoreSlim"),
    ignore_results=names("ForEach For"),
    starts_when_called=True,
    carriers=names("""
        Combine Join Concat Format GetFullPath Trim TrimStart TrimEnd ToLower ToUpper ToLowerInvariant ToUpperInvariant
        ToString Replace Split Substring UrlDecode UnescapeDataString Uri
    """),
    lock_takers=names("Wait WaitAsync WaitOne Enter EnterReadLock EnterWriteLock"),
    lock_releasers=names("Release ReleaseMutex Exit ExitReadLock ExitWriteLock"),
    waits=r"\.GetAwaiter\(\)\.GetResult\(\)$|(Async(<[^()]*>)?\(.*\)|[tT]ask)\.(Result|Wait\(\))$",
    blocked="a thread of the pool",
)
