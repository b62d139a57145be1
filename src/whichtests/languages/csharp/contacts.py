"""How C# code touches the world outside it. A member of a value whose type is stated goes by that type."""

from whichtests.languages.vocabulary import names, prefixes
from whichtests.model.behaviours.contacts import Contacts

CONTACTS = Contacts(
    calls={
        "network": prefixes("""
            HttpClient HttpMessageInvoker WebClient WebRequest TcpClient TcpListener UdpClient Socket ClientWebSocket
            WebSocket SmtpClient Dns Ping GrpcChannel RestClient HubConnection IChatClient ChatClient OpenAIClient
            IEmbeddingGenerator BlobClient BlobContainerClient IAmazonS3 AmazonS3Client
        """),
        "database": prefixes("""
            IRepository DbConnection DbCommand IDbConnection IDbCommand SqlConnection SqlCommand NpgsqlConnection
            NpgsqlCommand NpgsqlDataSource SqliteConnection SqliteCommand MySqlConnection MySqlCommand OracleConnection
            IMongoCollection IMongoDatabase IMongoClient MongoClient IDatabase ConnectionMultiplexer IDistributedCache
            CosmosClient QdrantClient ElasticClient DbSet.Find DbSet.FindAsync DbSet.ToList DbSet.ToListAsync
            DbSet.ToArray DbSet.ToArrayAsync DbSet.First DbSet.FirstAsync DbSet.FirstOrDefault DbSet.Single
            DbSet.SingleAsync DbSet.SingleOrDefault DbSet.Any DbSet.AnyAsync DbSet.Count DbSet.CountAsync DbSet.SumAsync
        """),
        "file": prefixes("""
            File Directory FileStream ZipFile FileSystemWatcher MemoryMappedFile Path.GetTempFileName FileInfo.Open
            FileInfo.OpenRead FileInfo.OpenWrite FileInfo.Delete DirectoryInfo.Create DirectoryInfo.Delete
            DirectoryInfo.GetFiles DirectoryInfo.EnumerateFiles DirectoryInfo.GetDirectories
        """),
        "process": prefixes("Process.Start Process.Kill Process.WaitForExit Process.WaitForExitAsync Environment.Exit"),
        "clock": prefixes("TimeProvider.System"),
        "random": prefixes("Random Guid.NewGuid Guid.CreateVersion7 RandomNumberGenerator Path.GetRandomFileName"),
        "environment": prefixes("""
            Environment.GetEnvironmentVariable Environment.GetEnvironmentVariables Environment.SetEnvironmentVariable
            Environment.GetFolderPath Environment.GetCommandLineArgs
        """),
        "queue": prefixes("""
            ServiceBusSender ServiceBusClient QueueClient IProducer IConsumer IBus IPublishEndpoint ISendEndpoint
            IAmazonSQS
        """),
    },
    harmless=prefixes("""
        HttpClient.DefaultRequestHeaders HttpClient.Dispose Directory.GetParent SqlCommand.Parameters
        DbCommand.Parameters NpgsqlCommand.Parameters SqliteCommand.Parameters HttpClient.BaseAddress HttpClient.Timeout
    """),
    only_bare=(),
    values={
        "clock": prefixes("DateTime.Now DateTime.UtcNow DateTime.Today DateTimeOffset.Now DateTimeOffset.UtcNow"),
        "environment": prefixes("Environment.CurrentDirectory Environment.MachineName Environment.UserName"),
    },
    methods={
        "network": names("""
            GetFromJsonAsync PostAsJsonAsync PutAsJsonAsync PatchAsJsonAsync DeleteFromJsonAsync GetByteArrayAsync
            PostAsync SendMailAsync
        """),
        "database": names("""
            SaveChanges SaveChangesAsync FromSql FromSqlRaw FromSqlInterpolated ExecuteSqlRaw ExecuteSqlRawAsync
            ExecuteSqlInterpolatedAsync ExecuteUpdateAsync ExecuteDeleteAsync ExecuteNonQuery ExecuteNonQueryAsync
            ExecuteReader ExecuteReaderAsync ExecuteScalar ExecuteScalarAsync BeginTransaction BeginTransactionAsync
            FirstOrDefaultAsync SingleOrDefaultAsync QueryFirstOrDefaultAsync QuerySingleAsync InsertOneAsync
            InsertManyAsync ReplaceOneAsync UpdateOneAsync UpdateManyAsync DeleteOneAsync DeleteManyAsync
            CountDocumentsAsync
        """),
        "queue": names("BasicPublish BasicPublishAsync ProduceAsync"),
    },
    concurrency={
        "timer": prefixes("Timer PeriodicTimer Task.Delay Thread.Sleep CancellationTokenSource.CancelAfter"),
        "thread": prefixes(
            "Task.Run Task.Factory.StartNew Task.WhenAll Task.WhenAny Task.WaitAll Thread ThreadPool Parallel"
        ),
        "lock": prefixes("SemaphoreSlim Semaphore Mutex Monitor Lock ReaderWriterLockSlim SpinLock Interlocked"),
        "queue": prefixes("Channel ChannelWriter ChannelReader BlockingCollection ConcurrentQueue"),
    },
    security={
        "cryptography": prefixes("""
            Aes AesGcm RSA ECDsa HMACSHA1 HMACSHA256 HMACSHA512 Rfc2898DeriveBytes CryptographicOperations BCrypt
            IDataProtector ProtectedData X509Certificate2 KeyDerivation
        """),
        "authentication": prefixes(
            "JwtSecurityTokenHandler JsonWebTokenHandler SignInManager IPasswordHasher PasswordHasher"
        ),
        "authorisation": prefixes("IAuthorizationService"),
        "session": prefixes("ISession"),
        "upload": prefixes("IFormFile"),
    },
    interpreters=prefixes("CSharpScript.EvaluateAsync CSharpScript.RunAsync"),
    mutators=names("""
        Add AddRange Insert Remove RemoveAt RemoveAll Clear Sort Push Pop Enqueue Dequeue UnionWith ExceptWith
    """),
    logging=prefixes("Console Debug Trace ILogger Log"),
    presenters=names("ToString"),
)
